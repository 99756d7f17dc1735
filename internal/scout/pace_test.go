package scout

import (
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub"
)

func TestThePaceAfterASecondaryLimitIsRemembered(t *testing.T) {
	r := newRig(t, 3, nil)
	r.hub.SetFaults(fakehub.Faults{Next: []fakehub.Shape{fakehub.Secondary403}})
	r.crawl()
	later := r.client()
	_, err := EstimateCrawl(t.Context(), later, r.store, r.request)
	r.must(err)
	expect(r, "pace", later.Status().Pace.PerMinute, 48*time.Second)
}

package stream

import (
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/github/batch"
)

func TestARemedyForgetsOnlyWhatCanBeForgotten(t *testing.T) {
	for subject, want := range map[string]string{"acme": "`hubtally forget acme`", "acme/app": "`hubtally forget acme/app`", "acme/app#3": "sync again"} {
		if got := GapFor(subject, "", batch.ErrNotFound).Remedy; !strings.HasSuffix(got, want) {
			t.Errorf("%s: %s", subject, got)
		}
	}
}

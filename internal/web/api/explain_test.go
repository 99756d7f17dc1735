package api

import (
	"strings"
	"testing"
)

func TestAnExplanationSendsItsSentence(t *testing.T) {
	response := get(t, smallAPI(t), reportsAPI+"/flow?from=30d&explain=median_merge_hours")
	if got := response.Header().Get(findingHeader); !strings.HasPrefix(got, "The median merge time cannot be explained: ") {
		t.Errorf("the finding is %q, of %s", got, response.Body)
	}
}

package config

import (
	"slices"
	"testing"
)

func TestAThresholdIsSetEvenAtItsDefault(t *testing.T) {
	for text, want := range map[string][]string{
		"signals: {min_items: 2, stale_pull_requests: {}}":                                nil,
		"signals: {stale_pull_requests: {warn: 3}}":                                       {"stale_pull_requests"},
		"signals: {stale_pull_requests: &same {bad: 9}, unreviewed_pull_requests: *same}": {"stale_pull_requests", "unreviewed_pull_requests"},
	} {
		if got := mustLoad(t, Flags{}, nil, texts{DefaultFile: text}).SetSignals; !slices.Equal(got, want) {
			t.Errorf("%s sets %v, not %v", text, got, want)
		}
	}
}

package pages

import "testing"

func TestOnlyARepositoryHasAnOwner(t *testing.T) {
	for name, want := range map[string]string{"acme/api": "acme/", "CI / test": "", "otter": ""} {
		if got := (rank{Name: name}).Owner(); got != want {
			t.Errorf("the owner of %q is %q, want %q", name, got, want)
		}
	}
}

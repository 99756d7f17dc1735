package metric

import (
	"cmp"
	"testing"
)

func TestNamesAreOrderedAsPeopleDo(t *testing.T) {
	for _, ordered := range [][]string{sizes, {"", "1", "a", "app", "App-2", "app2", "v1.9", "V1.10", "v2", "web", "été"}} {
		for i, a := range ordered {
			for j, b := range ordered {
				if got := CompareNames(a, b); got != cmp.Compare(i, j) {
					t.Errorf("CompareNames(%q, %q) = %d", a, b, got)
				}
			}
		}
	}
}

package mirror

import (
	"slices"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

func TestTheListOfStreamsAgreesWithTheRegistryOfTables(t *testing.T) {
	t.Parallel()
	for _, s := range streams {
		if len(s.Tables()) == 0 {
			t.Errorf("no table in the registry belongs to %s", s.Name)
		}
		if s.Open == nil && !slices.ContainsFunc(streams, func(other *stream.Stream) bool { return slices.Contains(other.AlsoReads, s.Name) }) {
			t.Errorf("nothing reads %s", s.Name)
		}
	}
	for _, table := range schema.Tables {
		for _, name := range table.Streams {
			if !slices.Contains(Streams(), name) {
				t.Errorf("%s belongs to %s, which is not in the list of streams", table.Name, name)
			}
		}
	}
}

func TestEveryLaterStreamIsAmongTheAddedOnes(t *testing.T) {
	t.Parallel()
	first := []string{"pulls", "issues", "releases", "commits", "people", "boards", "links"}
	var listed []string
	for _, added := range slices.Concat(schema.AddedStreams...) {
		listed = append(listed, added.Name)
		agrees := func(s *stream.Stream) bool {
			return s.Name == added.Name && s.OnByDefault != added.IsOptional && strings.Join(s.ComesWith, " ") == added.ComesWith
		}
		if !slices.ContainsFunc(streams, agrees) {
			t.Errorf("no stream is declared as %+v", added)
		}
	}
	for _, name := range Streams() {
		if !slices.Contains(first, name) && !slices.Contains(listed, name) {
			t.Errorf("schema.AddedStreams lacks %s", name)
		}
	}
}

func TestAStreamThatIsOffByDefaultMustBeNamed(t *testing.T) {
	t.Parallel()
	optional := &stream.Stream{Name: "optional"}
	for only, wanted := range map[string]bool{"": false, "all": false, "pulls": false, "optional": true} {
		if got := (Choices{Only: &[]string{only}}).over(Options{}).wants(optional); got != wanted {
			t.Errorf("with --only %q it is on: %v, want %v", only, got, wanted)
		}
	}
}

package catalog

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"maps"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/suggest"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// Papers cite these methods, so no release may change what a seed draws.
const (
	simpleMethod     = "The matches with the lowest SHA-256 of SEED:NAME, where NAME is owner/name in lower case."
	stratifiedMethod = " Each stratum gives its proportional share, by largest remainders; a tie goes to the stratum with the lowest hash."
)

// Sample asks for a random draw from a filter's matches.
type Sample struct {
	Size int    `json:"size"`
	Seed string `json:"seed"`
	// Stratify is empty, or one of Stratifications.
	Stratify string `json:"stratify,omitempty"`
}

// Drawing is the outcome of a Sample.
type Drawing struct {
	Sample
	Method string    `json:"method"`
	Strata []Stratum `json:"strata,omitempty"`
	// Matches counts what it was drawn from.
	Matches int      `json:"-"`
	IDs     []string `json:"-"`
}

// Stratum is the matches of one language or tier.
type Stratum struct {
	Name    string `json:"name"`
	Matches int    `json:"matches"`
	Drawn   int    `json:"drawn"`
}

type candidate struct {
	ID       string `db:"id"`
	Name     string `db:"name"`
	Language string `db:"primary_language"`
	Stars    int64  `db:"stars"`

	key [sha256.Size]byte
}

var stratumOf = map[string]func(candidate) string{
	"language": func(c candidate) string { return cmp.Or(strings.ToLower(c.Language), "(none)") },
	// The stored tiers would not do: they move with the clock and with each scoring. The bounds are part of the cited method.
	"tier": func(c candidate) string {
		switch {
		case c.Stars < 100:
			return "seed"
		case c.Stars <= 1000:
			return "traction"
		}
		return "scale"
	},
}

// Stratifications lists what Sample.Stratify takes.
func Stratifications() []string { return slices.Sorted(maps.Keys(stratumOf)) }

// Draw takes a sample from all of a filter's matches. Its sort, limit and offset play no part.
func Draw(ctx context.Context, w *warehouse.Warehouse, f Filter, s Sample) (*Drawing, error) {
	s.Stratify = strings.ToLower(strings.TrimSpace(s.Stratify))
	switch {
	case s.Size < 1:
		return nil, usage.Errorf("the sample's size is %d: use 1 or more", s.Size)
	case s.Stratify != "" && stratumOf[s.Stratify] == nil:
		return nil, usage.Errorf("cannot stratify by %.40q: %s", s.Stratify, suggest.Hint(s.Stratify, Stratifications()))
	}
	where, err := f.where()
	if err != nil {
		return nil, err
	}
	var candidates []candidate
	err = w.Read(ctx, func(lease *warehouse.Lease) error {
		candidates, err = warehouse.Select[candidate](ctx, lease, "SELECT id, name, primary_language, stars FROM "+f.matches(where), where.args...)
		return err
	})
	if err != nil {
		return nil, err
	}
	return s.draw(candidates), nil
}

func (s Sample) draw(candidates []candidate) *Drawing {
	for i, c := range candidates {
		candidates[i].key = sha256.Sum256([]byte(s.Seed + ":" + strings.ToLower(c.Name)))
	}
	slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Or(bytes.Compare(a.key[:], b.key[:]), cmp.Compare(a.ID, b.ID)) })
	size := min(s.Size, len(candidates))
	drawing := &Drawing{Sample: s, Method: simpleMethod, Matches: len(candidates), IDs: make([]string, 0, size)}
	if s.Stratify == "" {
		for _, c := range candidates[:size] {
			drawing.IDs = append(drawing.IDs, c.ID)
		}
		return drawing
	}
	drawing.Method += stratifiedMethod
	var names []string // in the order of their lowest keys
	members := map[string][]string{}
	for _, c := range candidates {
		name := stratumOf[s.Stratify](c)
		if members[name] == nil {
			names = append(names, name)
		}
		members[name] = append(members[name], c.ID)
	}
	for _, name := range names {
		drawing.Strata = append(drawing.Strata, Stratum{Name: name, Matches: len(members[name])})
	}
	apportion(drawing.Strata, size, len(candidates))
	for _, stratum := range drawing.Strata {
		drawing.IDs = append(drawing.IDs, members[stratum.Name][:stratum.Drawn]...)
	}
	return drawing
}

// apportion shares out the places by largest remainders, a tie going to the earlier stratum. It leaves the largest stratum first.
func apportion(strata []Stratum, size, matches int) {
	left := size
	for i := range strata {
		strata[i].Drawn = size * strata[i].Matches / matches
		left -= strata[i].Drawn
	}
	slices.SortStableFunc(strata, func(a, b Stratum) int { return cmp.Compare(size*b.Matches%matches, size*a.Matches%matches) })
	for i := range left {
		strata[i].Drawn++
	}
	slices.SortFunc(strata, func(a, b Stratum) int { return cmp.Or(cmp.Compare(b.Matches, a.Matches), cmp.Compare(a.Name, b.Name)) })
}

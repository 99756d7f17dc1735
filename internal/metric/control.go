package metric

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/warehouse"
)

// Control is a parameter's field in the filter bar.
type Control struct {
	Label, Hint, Default string
	// Any is the text of the choice that filters nothing. A control with Any or Default is a list to select from.
	Any string
	// Suggestions are offered besides the parameter's Choices.
	Suggestions []string
	// IsCommon keeps it in sight. The others are under "More filters".
	IsCommon bool
	// StaysOnPage keeps its value from following a visitor to the next page.
	StaysOnPage bool
}

// IsInFilterBar is true of every dimension, and of any other parameter that has a Control.
func (p *Parameter) IsInFilterBar() bool { return p.Dimension != nil || p.Control != nil }

// FullControl is Control, with what it leaves out taken from the rest of the declaration.
func (p *Parameter) FullControl() Control {
	c := *cmp.Or(p.Control, &Control{})
	c.Label = cmp.Or(c.Label, strings.ToUpper(p.Name[:1])+strings.ReplaceAll(p.Name[1:], "-", " "))
	if p.Values != nil && c.Default == "" {
		c.Any = cmp.Or(c.Any, "Any")
	}
	return c
}

// HasStoredNames reports whether ReadNames has any to give for the parameter.
func (p *Parameter) HasStoredNames() bool {
	d := p.Dimension
	return d != nil && (d.names != nil || d.choices != nil || d.StoredIn != nil)
}

// ReadNames gives the stored names that each parameter takes. Unlike Choices, they may be very many.
func ReadNames(ctx context.Context, w *warehouse.Warehouse, options Options) (map[string][]string, error) {
	names := map[string][]string{}
	err := Read(ctx, w, options, func(s *Snapshot) (err error) {
		for _, p := range Parameters {
			if !p.HasStoredNames() {
				continue
			}
			names[p.Name], err = p.Dimension.storedNames(&Query{Snapshot: s, Options: options})
			if err != nil {
				return err
			}
		}
		return nil
	})
	return names, err
}

func (d *Dimension) storedNames(q *Query) ([]string, error) {
	switch {
	case d.names != nil:
		return d.names(q)
	case d.choices != nil:
		return d.choices(q)
	}
	return q.storedValues(d)
}

func loginNames(q *Query) ([]string, error) {
	err := q.loadLogins()
	return slices.Sorted(maps.Keys(q.logins)), err
}

func teamAndLoginNames(q *Query) ([]string, error) {
	teams, err := teamNames(q)
	if err != nil {
		return nil, err
	}
	logins, err := loginNames(q)
	return append(teams, logins...), err
}

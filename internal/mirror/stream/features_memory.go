package stream

import (
	"context"
	"errors"
	"time"

	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// believeLackFor bounds how long a change that no header shows can go unnoticed.
const believeLackFor = 7 * 24 * time.Hour

// probeResult is a row of the features table. A probe's answer depends on nothing but the server's schema and the
// token's scopes, and a warehouse has one server. So the scopes stand for the token, and a renewed one loses nothing.
type probeResult struct {
	Name         string    `db:"name"`
	IsMissing    bool      `db:"is_missing"`
	MissingScope string    `db:"missing_scope,null"`
	RefusedUnder string    `db:"refused_under,null"`
	CheckedAt    time.Time `db:"checked_at"`
}

func resultOf(f *Feature, refusal error) probeResult {
	result := probeResult{Name: f.Name, IsMissing: refusal != nil}
	if scope, ok := errors.AsType[*github.ScopeError](refusal); ok && len(scope.Scopes) > 0 {
		result.MissingScope, result.RefusedUnder = scope.Scopes[0], scope.Under
	}
	if schema, ok := errors.AsType[*github.SchemaError](refusal); ok {
		result.RefusedUnder = schema.Under
	}
	return result
}

// standingRefusal gives the refusal again if its cause is known to be the same, and otherwise nil.
func (r probeResult) standingRefusal(identity github.Identity, now time.Time) error {
	switch {
	case r.RefusedUnder == "" || now.Sub(r.CheckedAt).Abs() > believeLackFor:
	case r.MissingScope != "" && r.RefusedUnder == identity.ScopeList():
		return &github.ScopeError{Scopes: []string{r.MissingScope}, Under: r.RefusedUnder}
	case r.MissingScope == "" && r.RefusedUnder == identity.Version:
		return &github.SchemaError{Errors: []github.GraphQLError{{Message: r.Name}}, Under: r.RefusedUnder}
	}
	return nil
}

// Recall reads what earlier syncs found. Without it, every feature is probed as on a first sync.
func (s *Features) Recall(ctx context.Context, lease *warehouse.Lease) error {
	return Index(ctx, lease, "FROM features", s.recalled, func(r probeResult) string { return r.Name })
}

// Remember stores what this sync's probes have found.
func (s *Features) Remember(c *Changes, now time.Time) {
	for _, result := range s.found {
		result.CheckedAt = now
		Put(c, Scope("features", "name"), result.Name, result)
	}
}

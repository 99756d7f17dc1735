package batch

import (
	"context"
	"errors"
	"slices"

	"github.com/hubtally/hubtally/internal/github"
)

// recover deals with a request that failed as a whole, by narrowing down the ask to blame.
func (q *Queue) recover(ctx context.Context, result outcome) error {
	groups, err := result.groups, result.err
	var asks []*Ask
	for _, g := range groups {
		asks = append(asks, g.asks...)
	}
	_, isRefused := errors.AsType[*github.RefusedError](err)
	isHeavy := errors.Is(err, github.ErrTooHeavy)
	switch {
	case IsUnsupported(err):
		// The fault is in the query text or an argument. If all the asks have the same ones, all of them fail.
		if !slices.ContainsFunc(groups, func(g *group) bool { return g.selection != groups[0].selection || !sameArgs(g.asks[0], asks[0]) }) {
			return fail(asks, err)
		}
	case isHeavy || isRefused || errors.Is(err, github.ErrUnavailable):
		q.failures++
		if !isHeavy || q.failures >= outageAfter {
			if err := q.checkGitHub(ctx); err != nil {
				return err
			}
		}
	default:
		return err
	}

	switch {
	case len(asks) > 1:
		if isHeavy {
			q.sizer.noteTimeout(result.load)
		}
		q.requeue((len(asks)+1)/2, asks...)
	case isHeavy && asks[0].timeouts+1 != asks[0].MaxTimeouts:
		asks[0].timeouts++
		asks[0].First = max(1, asks[0].First/2)
		asks[0].Work /= 2
		asks[0].halvings++
		q.requeue(1, asks...)
	default:
		return fail(asks, err)
	}
	return nil
}

// IsUnsupported reports whether a query failed because the token lacks a scope or the server a field.
func IsUnsupported(err error) bool {
	_, lacksScope := errors.AsType[*github.ScopeError](err)
	_, lacksField := errors.AsType[*github.SchemaError](err)
	return lacksScope || lacksField
}

// checkGitHub sends the lightest of queries. If that fails too, halving would only add load.
func (q *Queue) checkGitHub(ctx context.Context) error {
	q.failures = 0
	_, err := q.client.Query(ctx, github.Request{Query: "{__typename rateLimit{cost}}"})
	return err
}

func fail(asks []*Ask, cause error) error {
	for _, ask := range asks {
		if err := ask.Done(Answer{Err: cause, First: ask.First}); err != nil {
			return err
		}
	}
	return nil
}

package scout

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/hubtally/hubtally/internal/github"
)

// maxOutages is how many calls in a row may use up their retries before GitHub is taken for down.
const maxOutages = 10

func repositoryPath(name string) string {
	owner, repository, _ := strings.Cut(name, "/")
	return "/repos/" + url.PathEscape(owner) + "/" + url.PathEscape(repository)
}

// isGone reports whether an error says that a repository is deleted, hidden or blocked.
func isGone(err error) bool {
	refusal, isRefused := errors.AsType[*github.RefusedError](err)
	return isRefused && !refusal.SAML && (refusal.Status == http.StatusNotFound || refusal.Status == http.StatusUnavailableForLegalReasons ||
		strings.Contains(refusal.Message, "access blocked"))
}

// getEach makes a call for each item, several at once, and hands the answers to take on this
// goroutine. It stops on a failure that is not one item's fault, and always commits.
func getEach[T any](j *job, items []T, request func(T) github.RESTRequest, take func(T, *github.RESTResponse, error) error) (stopped error) {
	type answer struct {
		item     T
		response *github.RESTResponse
		err      error
	}
	ctx, cancel := context.WithCancel(j.ctx)
	defer cancel()
	answers := make(chan answer, github.MaxConcurrency)
	go func() {
		defer close(answers)
		var calls errgroup.Group
		calls.SetLimit(j.client.Concurrency())
		for _, item := range items {
			if ctx.Err() != nil {
				break
			}
			calls.Go(func() error {
				response, err := j.client.Get(ctx, request(item))
				answers <- answer{item, response, err}
				return nil
			})
		}
		_ = calls.Wait() // they return nothing but nil
	}()
	outages := 0
	for got := range answers {
		_, isRefused := errors.AsType[*github.RefusedError](got.err)
		outages++
		if !errors.Is(got.err, github.ErrUnavailable) {
			outages = 0
		}
		err := got.err
		if err == nil || isRefused || (outages > 0 && outages < maxOutages) {
			err = take(got.item, got.response, got.err)
		}
		if err != nil && stopped == nil {
			stopped = err
			cancel()
		}
	}
	return cmp.Or(j.commit(), stopped, j.ctx.Err())
}

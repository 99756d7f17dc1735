package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/mirror"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

// shownGaps is how many gaps an error spells out.
const shownGaps = 5

func andMore(first string, more int) string {
	if more == 0 {
		return first
	}
	return fmt.Sprintf("%s and %s more", first, termtext.Number(more))
}

func (a *app) printSummary(result *mirror.Result, client *github.Client) error {
	status := client.Status()
	err := a.printRow([]string{"repositories", "new", "changed", "deleted", "gaps", "requests", "points"},
		result.Repositories, result.New, result.Changed, result.Deleted, len(result.Gaps), status.Requests, status.Points)
	if len(result.Gaps) > 0 && len(result.Unread()) == 0 {
		a.infof("Another sync cannot fill these gaps; `hubtally status` says why.")
	}
	return err
}

func (a *app) printEstimate(result *mirror.Result, client *github.Client) error {
	status := client.Status()
	table := render.NewTable("stream", "items", "points", "seconds", "seconds_if_limited")
	add := func(name string, items, points int) {
		usual, ifLimited := mirror.Duration(points, result.Repositories, status, client.Now())
		table.Rows = append(table.Rows, []any{name, items, points, int(usual.Seconds()), int(ifLimited.Seconds())})
	}
	// A real run repeats the listing that this one has paid for.
	allItems, allPoints := 0, status.Points
	add("listing", 0, status.Points)
	for _, stream := range mirror.Streams() {
		if items, points := result.Estimate.Of(stream); items > 0 {
			add(stream, items, points)
			allItems, allPoints = allItems+items, allPoints+points
		}
	}
	add("total", allItems, allPoints)
	err := a.print(table)
	quota := ""
	if status.GraphQL.Known {
		quota = fmt.Sprintf(" of the %s left this hour", termtext.Number(status.GraphQL.Remaining))
	}
	a.infof("A sync would take %s points%s, and %s. Nothing was stored.",
		termtext.Number(allPoints), quota, timeRange(mirror.Duration(allPoints, result.Repositories, status, client.Now())))
	return err
}

func timeRange(usual, ifLimited time.Duration) string {
	text := "about " + termtext.Duration(usual)
	if ifLimited > usual {
		text += ", or up to " + termtext.Duration(ifLimited) + " if GitHub's secondary rate limit slows it"
	}
	return text
}

// unfinished words what a sync could not fetch, or is nil.
func unfinished(result *mirror.Result) error {
	var problems []error
	if len(result.Unknown) > 0 {
		problems = append(problems, mirror.UnknownError(result.Unknown))
	}
	if unread := result.Unread(); len(unread) > 0 {
		lines := ""
		for _, gap := range unread[:min(len(unread), shownGaps)] {
			lines += fmt.Sprintf("\n  %s (%s): %s\n    %s", gap.Subject, gap.Stream, termtext.Line(gap.Reason), gap.Remedy)
		}
		if more := len(unread) - shownGaps; more > 0 {
			lines += fmt.Sprintf("\n  and %s more: see `hubtally status`", termtext.Number(more))
		}
		problems = append(problems, errors.New("the rest is done, but this could not be read:"+lines))
	}
	return errors.Join(problems...)
}

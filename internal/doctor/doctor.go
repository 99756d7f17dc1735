// Package doctor tries a token and a server on a few rows of every stream, and says what would not work.
package doctor

import (
	"context"
	"errors"
	"fmt"

	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/mirror"
	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/usage"
)

const (
	// MaxPoints is the most that an examination spends on GraphQL.
	MaxPoints = 40
	// MaxCalls is the most REST calls that it makes.
	MaxCalls = 80
	// maxTargets is how many of a config's targets are tried.
	maxTargets = 5
)

var errNoTarget = usage.Errorf("this token has no repository of its own to try: name a target, as in `hubtally doctor cli/cli`")

// Report is what an examination found, as far as it came.
type Report struct {
	github.Identity
	Address string
	Token   github.TokenKind
	// Status has the quota at the end, and what was spent.
	Status github.Status

	Targets []string
	// LeftOut counts the targets that were not tried, and Unknown has those that GitHub does not find.
	LeftOut               int
	Unknown               []mirror.Name
	Repositories, Private int

	Streams     []Stream
	Problems    []Problem
	Assumptions []stream.Assumption
	Complaints  map[Complaint]int
	// Stopped is why the examination ended early, or nil.
	Stopped error
}

// Examine tries the targets, or with none, one that the token can see.
func Examine(ctx context.Context, client *github.Client, targets []mirror.Name) *Report {
	m := &meter{client: client, budget: streamBudget, complaints: map[Complaint]int{}}
	r := &Report{Address: client.Endpoint().REST, Token: client.TokenKind(), Complaints: m.complaints, LeftOut: max(0, len(targets)-maxTargets)}
	r.Stopped = r.examine(ctx, m, targets[:len(targets)-r.LeftOut])
	r.Identity, r.Status = client.Identity(), client.Status()
	return r
}

func (r *Report) examine(ctx context.Context, m *meter, targets []mirror.Name) error {
	trial, err := mirror.NewTrial(ctx, m.client, m)
	if err != nil {
		return err
	}
	if len(targets) == 0 {
		visible, err := trial.VisibleTarget()
		if err != nil {
			return err
		}
		if visible == "" {
			return errNoTarget
		}
		targets = []mirror.Name{visible}
	}
	err = trial.Read(targets)
	isCutShort := errors.Is(err, errBudget)
	if err != nil && !isCutShort {
		return err
	}
	if len(trial.Result.Targets) == 0 {
		return fmt.Errorf("so many requests failed that %w: run it again with --log-level debug to see why", err)
	}
	r.Targets, r.Unknown = trial.Result.Targets, trial.Result.Unknown
	r.Repositories, r.Private = trial.Repositories()
	r.judgeStreams(trial, isCutShort)

	m.budget = wholeBudget
	r.Assumptions, err = trial.TestAssumptions()
	r.Assumptions = append(r.Assumptions, m.judgePoints())
	if errors.Is(err, errBudget) {
		return nil
	}
	return err
}

// judgePoints tests the packing of requests, which fills each up to what should cost one point.
func (m *meter) judgePoints() stream.Assumption {
	points := stream.Assumption{Name: "predicted points", Verdict: stream.NotTested, Detail: "this server does not say what it charges"}
	if m.priced > 0 {
		points.Judge(m.charged == m.priced, fmt.Sprintf("%d predicted, %d charged", m.priced, m.charged))
	}
	return points
}

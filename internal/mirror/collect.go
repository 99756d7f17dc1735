package mirror

import (
	"slices"

	"github.com/hubtally/hubtally/internal/mirror/stream"
)

// collect runs the streams over the targets and their repositories.
func collect(env *stream.Env, targets []*resolution) error {
	for _, s := range streams {
		showProgress(env, s, targets)
	}
	env.Features.ProbeDependent()
	ahead, err := open(env, stream.Ahead, targets)
	if err != nil {
		return err
	}
	foreseeRepositories(env)
	if err := env.Queue.Run(env.Ctx); err != nil {
		return err
	}
	if err := ahead.finish(); err != nil {
		return err
	}

	accounts := &accountCheck{env: env, asked: map[string]bool{}}
	if err := accounts.restoreLost(); err != nil {
		return err
	}
	together, err := open(env, stream.Together, targets)
	if err != nil {
		return err
	}
	accounts.recheckOldest()
	if err := env.Queue.Run(env.Ctx); err != nil {
		return err
	}
	if env.HasDeletions {
		if err := together.fetchPending(env); err != nil {
			return err
		}
	}
	if err := accounts.settle(together); err != nil {
		return err
	}
	if err := together.finish(); err != nil {
		return err
	}
	for _, s := range streams {
		if s.AfterAll != nil {
			if err := s.AfterAll(env); err != nil {
				return err
			}
		}
	}
	env.Features.RecordGaps(env.Gaps, env.Repositories)
	env.Coverage.EndAll()
	return nil
}

func foreseeRepositories(env *stream.Env) {
	for _, repo := range env.Repositories {
		for _, s := range streams {
			if s.ForeseeRepository != nil {
				s.ForeseeRepository(env, repo)
			}
		}
	}
}

func showProgress(env *stream.Env, s *stream.Stream, targets []*resolution) {
	isRead, ids := false, map[string]bool{}
	for _, one := range targets {
		isRead = isRead || one.reads(s)
		if s.PerOrganization && one.reads(s) {
			ids[one.ID] = true
		}
	}
	for _, repo := range env.Repositories {
		if !s.PerOrganization && repo.Wants(s.Name) {
			ids[repo.ID] = true
		}
	}
	if isRead && len(s.ComesWith) == 0 {
		env.Coverage.Begin(s.Name, ids)
	}
}

type openStream struct {
	*stream.Stream
	stream.Reader
}

// phase is the streams that are read at the same time.
type phase []openStream

// open queues the first questions of a phase's streams. Those about one repository stand together, and so share a request.
func open(env *stream.Env, when stream.Phase, targets []*resolution) (opened phase, err error) {
	for _, s := range streams {
		if s.Phase == when && s.Open != nil {
			reader, err := s.Open(env)
			if err != nil {
				return nil, err
			}
			opened = append(opened, openStream{s, reader})
		}
	}
	// A target's questions lead to several more in a row, which the repositories' requests can then take along.
	for _, one := range targets {
		for _, s := range opened {
			if s.Target != nil && one.reads(s.Stream) && (one.repository == nil || one.admits(one.repository.row())) {
				s.Target(one.forStreams())
			}
		}
	}
	for _, repo := range env.Repositories {
		for _, s := range opened {
			if s.Repository != nil && (repo.Wants(s.Name) || slices.ContainsFunc(s.AlsoReads, repo.Wants)) {
				s.Repository(repo)
			}
		}
	}
	return opened, nil
}

// fetchPending fetches what has become pending since the phase began.
func (p phase) fetchPending(env *stream.Env) error {
	accepted := env.Sink.OfferFetch(nil)
	if !accepted {
		return nil
	}
	err := env.Sink.Commit()
	for _, s := range p {
		if err == nil && s.FetchPending != nil {
			err = s.FetchPending()
		}
	}
	if err != nil {
		return err
	}
	return env.Queue.Run(env.Ctx)
}

func (p phase) finish() (err error) {
	for _, s := range p {
		if err == nil && s.Finish != nil {
			err = s.Finish()
		}
	}
	return err
}

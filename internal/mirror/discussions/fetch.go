package discussions

import (
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
)

// shortPage is the first page of a listing that is likely to stop early.
const shortPage = 25

type discussionNode struct {
	stub
	Title, Body, URL, StateReason, AuthorAssociation string
	ClosedAt, AnswerChosenAt                         time.Time
	Author                                           *stream.Actor
	Repository                                       stream.Reference
	Labels                                           batch.Page[stream.Named]
	Comments                                         batch.Page[commentNode]

	holes stream.Holes
}

type commentNode struct {
	ID, Body  string
	CreatedAt time.Time
	Author    *stream.Actor
	Replies   batch.Page[commentNode]
}

// list walks a list back to a time of update, and fetches the discussions that differ, as pieces of a job.
func (p *pass) list(job *stream.Job, fragment string, backTo time.Time, first int) {
	ask := stream.Ask(p.repo.ID, fragment, stubWork)
	ask.First = first
	walk := batch.Walk[stub]{Ask: ask, Path: []string{"discussions"}, Expected: max(1, p.total), Optional: []string{"nodes"}}
	walk.OnPage = func(page *batch.Page[stub], _ []string) (bool, error) {
		holes := stream.FindHoles(page)
		stubs := stream.Distinct(page.Nodes, func(s *stub) string { return s.ID })
		if len(stubs) == 0 && holes.Cause != nil {
			job.Fail(holes.Cause)
			return false, nil
		}
		p.listHoles = p.listHoles.Plus(holes)
		for _, s := range stubs {
			if s.UpdatedAt.Before(backTo) {
				return false, nil
			}
			p.listed[s.ID] = true
			if p.isThorough || !strings.HasPrefix(p.stored[s.ID].Fingerprint, s.fingerprint()) {
				p.fetch(job, s)
			}
		}
		return true, nil
	}
	walk.OnEnd = func(listErr error) error {
		job.Fail(listErr)
		job.Done()
		return nil
	}
	job.Add()
	walk.Start(p.env.Queue)
}

// fetch reads a discussion whole and stores it, or deletes it if it has left the repository. It does so once in a pass.
func (p *pass) fetch(job *stream.Job, s *stub) {
	if p.fetched[s.ID] {
		return
	}
	p.fetched[s.ID] = true
	if p.estimate != nil {
		p.addCost(1)
		return
	}
	task := p.env.Tracker.Task(name)
	task.AddTotal(1)
	job.Add()
	var n discussionNode
	var thread *stream.Job
	thread = stream.NewJob(p.env.Queue, func() {
		switch {
		case thread.Err != nil:
			job.Fail(thread.Err)
		case n.Repository.ID == p.repo.ID:
			p.save(&n)
		default:
			p.remove(s.ID)
		}
		task.Advance(1)
		job.Done()
	})
	ask := stream.Ask(s.ID, "DiscussionFields", discussionWork+commentWork*min(s.CommentCount.TotalCount, firstComments))
	ask.Done = func(answer batch.Answer) error {
		_, err := answer.Decode(&n, "nodes")
		if err == nil {
			p.drain(thread, &n, answer)
		} else if !stream.IsNotFound(err) {
			thread.Fail(err)
		}
		thread.Done()
		return nil
	}
	p.env.Queue.Add(ask)
}

// drain reads the rest of a discussion's labels and comments, and all the replies.
func (p *pass) drain(thread *stream.Job, n *discussionNode, answer batch.Answer) {
	n.Labels.Explain(answer, "labels")
	n.Comments.Explain(answer, "comments")
	n.holes = stream.FindHoles(&n.Labels).Plus(stream.FindHoles(&n.Comments))
	if n.Labels.PageInfo.HasNextPage {
		readRest(thread, n, stream.Ask(n.ID, "DiscussionLabels", countWork), "labels", &n.Labels, func([]*stream.Named) {})
	}
	readReplies := func(comments []*commentNode) {
		for _, comment := range comments {
			if comment != nil && comment.Replies.TotalCount > 0 {
				readRest(thread, n, stream.Ask(comment.ID, "DiscussionReplies", commentWork), "replies", &comment.Replies, func([]*commentNode) {})
			}
		}
	}
	readReplies(n.Comments.Nodes)
	if n.Comments.PageInfo.HasNextPage {
		readRest(thread, n, stream.Ask(n.ID, "DiscussionComments", commentWork), "comments", &n.Comments, readReplies)
	}
}

// readRest adds the rows that follow a page to it, and passes them to then.
func readRest[T any](thread *stream.Job, n *discussionNode, ask batch.Ask, field string, page *batch.Page[T], then func([]*T)) {
	ask.After, ask.Urgent = page.PageInfo.EndCursor, true
	stream.CollectRest(thread, batch.Walk[T]{Ask: ask, Path: []string{field}, Expected: page.TotalCount}, func(rest []*T, holes stream.Holes) {
		page.Nodes, n.holes = append(page.Nodes, rest...), n.holes.Plus(holes)
		then(rest)
	})
}

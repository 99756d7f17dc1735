package sample

import (
	"slices"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

func anyItem(*world.Item) bool        { return true }
func isIssue(it *world.Item) bool     { return !it.IsPull }
func isPull(it *world.Item) bool      { return it.IsPull }
func isOpenPull(it *world.Item) bool  { return it.IsPull && it.State == world.Open }
func hasComments(it *world.Item) bool { return len(it.AllComments()) > 0 }

func itemChanges() []changeKind {
	return []changeKind{
		{"open issue", false, func(s *scene) string { return s.OpenIssue(s.repository, s.author(), s.text()).Reference() }},
		{"close", false, onItem((*world.Item).IsOpen, func(s *scene, it *world.Item) {
			s.CloseAs(it, s.author(), choose.Random(s.random, []string{"COMPLETED", "NOT_PLANNED"}))
		})},
		{"reopen", false, onItem(func(it *world.Item) bool { return it.State == world.Closed }, func(s *scene, it *world.Item) { s.Reopen(it, s.by) })},
		{"retitle", false, onItem(anyItem, func(s *scene, it *world.Item) { s.Retitle(it, s.by, s.text()) })},
		{"edit body", false, onItem(anyItem, func(s *scene, it *world.Item) { s.EditBody(it, s.text()+"\r\n\n"+s.text()) })},
		{"comment", false, onItem(anyItem, func(s *scene, it *world.Item) { s.Comment(it, s.author(), s.text()) })},
		{"edit comment", false, onItem(hasComments, func(s *scene, it *world.Item) {
			s.EditComment(choose.Random(s.random, it.AllComments()), s.text())
			it.UpdatedAt = s.Now // as GitHub is reported to do; no listing could show the edit otherwise
		})},
		{"delete comment", true, onItem(hasComments, func(s *scene, it *world.Item) { s.DeleteComment(choose.Random(s.random, it.AllComments())) })},
		{"react", true, onItem(anyItem, func(s *scene, it *world.Item) { s.React(it) })},
		{"label", false, onItem(anyItem, func(s *scene, it *world.Item) {
			if label := choose.RandomExcept(s.random, s.repository.Labels, it.Labels...); label != nil {
				s.Label(it, s.author(), label.Name)
			} else {
				s.Label(it, s.author(), s.fresh("label"))
			}
		})},
		{"unlabel", false, onItem(func(it *world.Item) bool { return len(it.Labels) > 0 }, func(s *scene, it *world.Item) {
			s.Unlabel(it, s.by, choose.Random(s.random, it.Labels).Name)
		})},
		{"assign", false, func(s *scene) string {
			free := func(it *world.Item) bool { return !slices.Contains(it.Assignees, s.by) }
			return onItem(free, func(s *scene, it *world.Item) { s.Assign(it, s.author(), s.by) })(s)
		}},
		{"unassign", false, onItem(func(it *world.Item) bool { return len(it.Assignees) > 0 }, func(s *scene, it *world.Item) {
			s.Unassign(it, s.by, choose.Random(s.random, it.Assignees))
		})},
		{"change milestone", false, onItem(anyItem, func(s *scene, it *world.Item) {
			present := ""
			if it.Milestone != nil {
				present = it.Milestone.Title
			}
			s.SetMilestone(it, s.by, choose.RandomExcept(s.random, []string{"", "Soon", "Later"}, present))
		})},
		{"change type", false, onItem(isIssue, func(s *scene, it *world.Item) {
			present := ""
			if it.Type != nil {
				present = it.Type.Name
			}
			s.SetType(it, s.by, choose.RandomExcept(s.random, []string{"", "Bug", "Feature", "Task"}, present))
		})},
		{"delete issue", true, onItem(isIssue, func(s *scene, it *world.Item) { s.DeleteIssue(it) })},
		// Silent in the place that the issue leaves.
		{"transfer issue", true, func(s *scene) string {
			to := choose.RandomExcept(s.random, s.Repositories, s.repository)
			return onItem(func(it *world.Item) bool { return !it.IsPull && to != nil }, func(s *scene, it *world.Item) { s.TransferIssue(it, s.by, to) })(s)
		}},
	}
}

func pullChanges() []changeKind {
	verdicts := func(it *world.Item) []*world.Review {
		return choose.Filter(it.Reviews, func(r *world.Review) bool { return r.State == world.Approved || r.State == world.ChangesRequested })
	}
	inline := func(it *world.Item) []*world.Comment { return it.AllComments()[len(it.Comments):] }
	review := func(s *scene, it *world.Item) {
		comments := []string{s.text(), s.text()}[:s.random.IntN(3)]
		s.Review(it, s.author(), choose.Random(s.random, []string{world.Approved, world.ChangesRequested, world.Commented}), s.text(), comments...)
	}
	return []changeKind{
		{"open pull request", false, func(s *scene) string {
			it := s.OpenPull(s.repository, s.author(), s.text(), s.commits()...)
			it.Draft = s.random.IntN(4) == 0
			return it.Reference()
		}},
		{"push", false, onItem(isOpenPull, func(s *scene, it *world.Item) { s.Push(it, s.commits()...) })},
		{"force push", false, onItem(isOpenPull, func(s *scene, it *world.Item) { s.ForcePush(it, s.by, s.commits()...) })},
		{"force push base", false, onItem(isOpenPull, func(s *scene, it *world.Item) { s.ForcePushBase(it, s.by) })},
		{"change base", false, onItem(isOpenPull, func(s *scene, it *world.Item) {
			s.ChangeBase(it, s.by, choose.RandomExcept(s.random, []string{s.repository.DefaultBranch, "next"}, it.BaseRef))
		})},
		{"toggle draft", false, onItem(isOpenPull, func(s *scene, it *world.Item) { choose.If(it.Draft, s.MarkReady, s.ConvertToDraft)(it, s.by) })},
		{"squash", false, onItem(isOpenPull, func(s *scene, it *world.Item) { s.Merge(it, s.by) })},
		{"merge", false, onItem(isOpenPull, func(s *scene, it *world.Item) { s.MergeWithCommit(it, s.by) })},
		{"request review", false, onItem(func(it *world.Item) bool { return isOpenPull(it) && len(it.ReviewRequests) == 0 }, func(s *scene, it *world.Item) {
			s.RequestReview(it, it.Author, s.by)
			if o, ok := s.repository.Owner.(*world.Organization); ok && s.random.IntN(2) == 0 {
				s.RequestTeamReview(it, it.Author, choose.Random(s.random, o.Teams))
			}
		})},
		{"remove review request", false, onItem(func(it *world.Item) bool { return len(it.ReviewRequests) > 0 }, func(s *scene, it *world.Item) {
			s.RemoveReviewRequest(choose.Random(s.random, it.ReviewRequests), s.by)
		})},
		{"review", false, onItem(isOpenPull, review)},
		{"review late", false, onItem(func(it *world.Item) bool { return isPull(it) && !it.IsOpen() }, review)},
		{"reply inline", false, onItem(func(it *world.Item) bool { return len(inline(it)) > 0 }, func(s *scene, it *world.Item) {
			s.Reply(choose.Random(s.random, inline(it)), s.by, s.text())
		})},
		{"dismiss review", false, onItem(func(it *world.Item) bool { return len(verdicts(it)) > 0 }, func(s *scene, it *world.Item) {
			s.Dismiss(choose.Random(s.random, verdicts(it)), s.by, s.text())
		})},
	}
}

package fakehub

import "slices"

func anyItem(*Item) bool        { return true }
func isIssue(it *Item) bool     { return !it.IsPull }
func isPull(it *Item) bool      { return it.IsPull }
func isOpen(it *Item) bool      { return it.State == Open }
func isOpenPull(it *Item) bool  { return it.IsPull && it.State == Open }
func hasComments(it *Item) bool { return len(it.AllComments()) > 0 }

func itemChanges() []changeKind {
	return []changeKind{
		{"open issue", false, func(s *scene) string { return s.OpenIssue(s.repository, s.author(), s.text()).Reference() }},
		{"close", false, onItem(isOpen, func(s *scene, it *Item) {
			s.CloseAs(it, s.author(), pick(s.random, []string{"COMPLETED", "NOT_PLANNED"}))
		})},
		{"reopen", false, onItem(func(it *Item) bool { return it.State == Closed }, func(s *scene, it *Item) { s.Reopen(it, s.by) })},
		{"retitle", false, onItem(anyItem, func(s *scene, it *Item) { s.Retitle(it, s.by, s.text()) })},
		{"edit body", false, onItem(anyItem, func(s *scene, it *Item) { s.EditBody(it, s.text()+"\r\n\n"+s.text()) })},
		{"comment", false, onItem(anyItem, func(s *scene, it *Item) { s.Comment(it, s.author(), s.text()) })},
		{"edit comment", false, onItem(hasComments, func(s *scene, it *Item) {
			s.EditComment(pick(s.random, it.AllComments()), s.text())
			it.UpdatedAt = s.Now // as GitHub is reported to do; no listing could show the edit otherwise
		})},
		{"delete comment", true, onItem(hasComments, func(s *scene, it *Item) { s.DeleteComment(pick(s.random, it.AllComments())) })},
		{"react", true, onItem(anyItem, func(s *scene, it *Item) { s.React(it) })},
		{"label", false, onItem(anyItem, func(s *scene, it *Item) {
			if label := pickOther(s.random, s.repository.Labels, it.Labels...); label != nil {
				s.Label(it, s.author(), label.Name)
			} else {
				s.Label(it, s.author(), s.fresh("label"))
			}
		})},
		{"unlabel", false, onItem(func(it *Item) bool { return len(it.Labels) > 0 }, func(s *scene, it *Item) {
			s.Unlabel(it, s.by, pick(s.random, it.Labels).Name)
		})},
		{"assign", false, func(s *scene) string {
			free := func(it *Item) bool { return !slices.Contains(it.Assignees, s.by) }
			return onItem(free, func(s *scene, it *Item) { s.Assign(it, s.author(), s.by) })(s)
		}},
		{"unassign", false, onItem(func(it *Item) bool { return len(it.Assignees) > 0 }, func(s *scene, it *Item) {
			s.Unassign(it, s.by, pick(s.random, it.Assignees))
		})},
		{"change milestone", false, onItem(anyItem, func(s *scene, it *Item) {
			present := ""
			if it.Milestone != nil {
				present = it.Milestone.Title
			}
			s.SetMilestone(it, s.by, pickOther(s.random, []string{"", "Soon", "Later"}, present))
		})},
		{"change type", false, onItem(isIssue, func(s *scene, it *Item) {
			present := ""
			if it.Type != nil {
				present = it.Type.Name
			}
			s.SetType(it, s.by, pickOther(s.random, []string{"", "Bug", "Feature", "Task"}, present))
		})},
		{"delete issue", true, onItem(isIssue, func(s *scene, it *Item) { s.DeleteIssue(it) })},
		// Silent in the place that the issue leaves.
		{"transfer issue", true, func(s *scene) string {
			to := pickOther(s.random, s.Repositories, s.repository)
			return onItem(func(it *Item) bool { return !it.IsPull && to != nil }, func(s *scene, it *Item) { s.TransferIssue(it, s.by, to) })(s)
		}},
	}
}

func pullChanges() []changeKind {
	verdicts := func(it *Item) []*Review {
		return filter(it.Reviews, func(r *Review) bool { return r.State == Approved || r.State == ChangesRequested })
	}
	inline := func(it *Item) []*Comment { return it.AllComments()[len(it.Comments):] }
	review := func(s *scene, it *Item) {
		comments := []string{s.text(), s.text()}[:s.random.IntN(3)]
		s.Review(it, s.author(), pick(s.random, []string{Approved, ChangesRequested, Commented}), s.text(), comments...)
	}
	return []changeKind{
		{"open pull request", false, func(s *scene) string {
			it := s.OpenPull(s.repository, s.author(), s.text(), s.commits()...)
			it.Draft = s.random.IntN(4) == 0
			return it.Reference()
		}},
		{"push", false, onItem(isOpenPull, func(s *scene, it *Item) { s.Push(it, s.commits()...) })},
		{"force push", false, onItem(isOpenPull, func(s *scene, it *Item) { s.ForcePush(it, s.by, s.commits()...) })},
		{"force push base", false, onItem(isOpenPull, func(s *scene, it *Item) { s.ForcePushBase(it, s.by) })},
		{"change base", false, onItem(isOpenPull, func(s *scene, it *Item) {
			s.ChangeBase(it, s.by, pickOther(s.random, []string{s.repository.DefaultBranch, "next"}, it.BaseRef))
		})},
		{"toggle draft", false, onItem(isOpenPull, func(s *scene, it *Item) { either(it.Draft, s.MarkReady, s.ConvertToDraft)(it, s.by) })},
		{"squash", false, onItem(isOpenPull, func(s *scene, it *Item) { s.Merge(it, s.by) })},
		{"merge", false, onItem(isOpenPull, func(s *scene, it *Item) { s.MergeWithCommit(it, s.by) })},
		{"request review", false, onItem(func(it *Item) bool { return isOpenPull(it) && len(it.ReviewRequests) == 0 }, func(s *scene, it *Item) {
			s.RequestReview(it, it.Author, s.by)
			if o, ok := s.repository.Owner.(*Organization); ok && s.random.IntN(2) == 0 {
				s.RequestTeamReview(it, it.Author, pick(s.random, o.Teams))
			}
		})},
		{"remove review request", false, onItem(func(it *Item) bool { return len(it.ReviewRequests) > 0 }, func(s *scene, it *Item) {
			s.RemoveReviewRequest(pick(s.random, it.ReviewRequests), s.by)
		})},
		{"review", false, onItem(isOpenPull, review)},
		{"review late", false, onItem(func(it *Item) bool { return isPull(it) && !isOpen(it) }, review)},
		{"reply inline", false, onItem(func(it *Item) bool { return len(inline(it)) > 0 }, func(s *scene, it *Item) {
			s.Reply(pick(s.random, inline(it)), s.by, s.text())
		})},
		{"dismiss review", false, onItem(func(it *Item) bool { return len(verdicts(it)) > 0 }, func(s *scene, it *Item) {
			s.Dismiss(pick(s.random, verdicts(it)), s.by, s.text())
		})},
	}
}

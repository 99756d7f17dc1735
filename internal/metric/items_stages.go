package metric

// Stage is a part of a time to merge or a lead time. The stages of one time do not overlap.
type Stage struct {
	Name, Words string
	hours       string
}

func stagesOf(m *Measure) []Stage {
	toMerge := []Stage{
		{"draft", "the time as a draft", "draft_hours"},
		{"first_review", "the wait for a first review", "first_review_hours"},
		{"review", "the time in review", "review_hours - coalesce(approval_wait_hours, 0)"},
		{"approval_wait", "the wait after approval", "approval_wait_hours"},
	}
	switch {
	case m.Model() == PullRequests && m.Value == "merge_hours":
		return toMerge
	case m.Model() == ShippedPullRequests && m.Value == "lead_hours":
		return append(toMerge, Stage{"coding", "the time before opening", "coding_hours"}, Stage{"deploy_wait", "the wait for a deployment", "deploy_wait_hours"})
	}
	return nil
}

package batch

import "fmt"

// foreseen is an ask that was queued before anybody needed its answer.
type foreseen struct {
	answer *Answer
	// claimant is the same ask, added in earnest.
	claimant *Ask
}

// question is equal for asks that would get the same answer.
type question struct {
	id, after, fragmentsAndArgs string
	first                       int
}

func (a *Ask) question() question {
	return question{a.ID, a.After, fmt.Sprint(a.Fragments, a.Args), tighter(a.First, MaxPage)}
}

// Foresee queues an ask that is likely to follow from another's answer, so that the two can share a request.
// The first equal ask that is added later gets its answer, which is as old as that request. Its own Done is not used.
func (q *Queue) Foresee(ask Ask) {
	key, early := ask.question(), &foreseen{}
	if q.foreseen[key] != nil {
		return
	}
	ask.Done = func(answer Answer) error {
		early.answer = &answer
		if early.claimant != nil {
			q.claimed = append(q.claimed, early)
		}
		return nil
	}
	q.Add(ask)
	q.foreseen[key] = early
	q.foreseenKinds[ask.kind()] = true
}

// Foresee does the same for the walk's first page.
func (w Walk[T]) Foresee(q *Queue) {
	w = w.sampled(q)
	q.Foresee(w.page(w.Ask.After, tighter(w.Ask.First, MaxPage)))
}

// claim reports whether the ask was foreseen, and so needs no request.
func (q *Queue) claim(ask *Ask) bool {
	if !q.foreseenKinds[ask.kind()] {
		return false
	}
	key := ask.question()
	early := q.foreseen[key]
	if early == nil {
		return false
	}
	delete(q.foreseen, key)
	early.claimant = ask
	if early.answer != nil {
		q.claimed = append(q.claimed, early)
	}
	return true
}

// answerClaimed hands out the foreseen answers that have both arrived and been asked for.
func (q *Queue) answerClaimed() error {
	for len(q.claimed) > 0 {
		early := q.claimed[0]
		q.claimed = q.claimed[1:]
		if IsUnsupported(early.answer.Err) { // the fragment to blame may have been dropped since
			q.Add(*early.claimant)
		} else if err := early.claimant.Done(*early.answer); err != nil {
			return err
		}
	}
	return nil
}

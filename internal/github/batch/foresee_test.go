package batch

import (
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/world"
)

func TestForeseenAskIsAnsweredOnceWithNoRequestOfItsOwn(t *testing.T) {
	w := world.New(time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC))
	otter := w.AddUser("otter")
	pull := w.OpenPull(w.AddRepository(otter, "app"), otter, "Before")
	r, hub := hubRig(t, w)
	title := Ask{ID: pull.ID, Fragments: []string{"Title"}}
	answer := func(ask Ask) string {
		clear(r.answers)
		r.ask(ask)
		r.run()
		return string(r.answers[ask.ID].Data)
	}

	r.Foresee(title)
	equal(t, "claimed before it is sent", answer(title), `{"name":"Before"}`)
	equal(t, "requests", hub.Stats().Requests, 1)

	r.Foresee(title)
	r.run()
	hub.Edit(func(*world.World) { pull.Title = "After" })
	other := title
	other.First = 5
	equal(t, "another question", answer(other), `{"name":"After"}`)
	equal(t, "claimed after its answer", answer(title), `{"name":"Before"}`)
	equal(t, "asked again", answer(title), `{"name":"After"}`)
	equal(t, "requests", hub.Stats().Requests, 4)
}

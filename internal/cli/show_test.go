package cli

import (
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/thread"
)

func TestThreadsCannotDriveATerminal(t *testing.T) {
	const text = "before\x1b[2J\u009b\u202e\rafter"
	found := &thread.Found{Table: render.NewTable("title", "author", "url", "passage"), Total: 2}
	found.Table.Rows = [][]any{{text, text, text, text}}
	whole := &thread.Thread{Title: text, URL: text, Labels: []string{text}, Body: text, Posts: []thread.Post{{Author: text, Path: text, Body: text}}}
	for _, format := range []render.Format{render.Table, render.JSON, render.Markdown} {
		var out, messages strings.Builder
		a := &app{Process: Process{Out: &out, OutWidth: 60, Environ: []string{"NO_COLOR=1"}}, format: format, messages: &messageStream{out: &messages}}
		if err := a.printThread(whole); err != nil {
			t.Fatal(err)
		}
		if err := a.printFound(found, []string{"\x1b[2j"}); err != nil {
			t.Fatal(err)
		}
		got := out.String() + messages.String()
		if got != termtext.Block(got) || !strings.Contains(got, "after") || !strings.Contains(got, "The first 1 of 2 threads") {
			t.Errorf("%s: got %q", format, got)
		}
	}
}

package panel

import (
	"io"
	"log"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

const plainProgressEvery = 10 * time.Second

// plain prints a line when something happens, for logs and pipes.
type plain struct {
	out          *log.Logger
	announced    map[string]string // the amount at which each task was last said to be done
	waitReason   string
	lastProgress time.Duration
}

func newPlain(out io.Writer) *plain {
	return &plain{out: log.New(out, "", 0), announced: map[string]string{}}
}

func (p *plain) print(text string) { p.out.Print(text) }
func (p *plain) close()            {}

func (p *plain) show(f frame) {
	for _, task := range f.Tasks {
		if task.Finished && p.announced[task.Name] != amount(task) {
			p.announced[task.Name] = amount(task)
			p.out.Printf("%s: %s done", termtext.Line(task.Name), amount(task))
		}
	}
	if f.final {
		return
	}
	if f.wait.reason != p.waitReason && f.wait.reason != "" {
		p.print(f.wait.String())
	}
	p.waitReason = f.wait.reason
	if f.elapsed-p.lastProgress >= plainProgressEvery {
		p.lastProgress = f.elapsed
		p.print(progressLine(f))
	}
}

func progressLine(f frame) string {
	var parts []string
	for _, task := range f.Tasks {
		if !task.Finished {
			parts = append(parts, termtext.Line(task.Name)+" "+amount(task))
		}
	}
	if f.left > 0 {
		parts = append(parts, "about "+termtext.Duration(f.left)+" left")
	}
	for _, q := range f.quotas {
		if q.limit > 0 {
			parts = append(parts, q.name+" quota "+termtext.Number(q.remaining))
		}
	}
	parts = append(parts, f.waits()...)
	if len(parts) == 0 {
		parts = []string{f.title}
	}
	return "[" + termtext.Duration(f.elapsed) + "] " + strings.Join(parts, "; ")
}

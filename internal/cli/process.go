package cli

import (
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/term"
)

// Process is everything that a command takes from the outside.
type Process struct {
	Args     []string // without the program's name
	Environ  []string
	In       io.Reader
	Out, Err io.Writer
	// OutWidth and ErrWidth are the widths of the terminals behind Out and Err, and zero for anything else.
	OutWidth, ErrWidth int
	Now                func() time.Time
	// InIsTerminal is set when a person can answer a question.
	InIsTerminal bool
}

// ThisProcess returns the real arguments, streams and clock.
func ThisProcess() Process {
	outWidth, _, _ := term.GetSize(int(os.Stdout.Fd())) // zero if it is no terminal
	errWidth, _, _ := term.GetSize(int(os.Stderr.Fd()))
	return Process{
		Args: os.Args[1:], Environ: os.Environ(),
		In: os.Stdin, Out: os.Stdout, Err: os.Stderr,
		OutWidth: outWidth, ErrWidth: errWidth,
		Now: time.Now, InIsTerminal: term.IsTerminal(int(os.Stdin.Fd())),
	}
}

func (p Process) getenv(name string) string {
	for _, entry := range slices.Backward(p.Environ) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

package panel

import (
	"io"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
)

// live redraws the panel in place, below whatever has been printed.
type live struct {
	program *tea.Program
	ended   chan struct{}
	plain   *plain // takes over if the program ends early, so that no warning is lost
}

func startLive(out io.Writer, environ []string) *live {
	l := &live{ended: make(chan struct{}), plain: newPlain(out)}
	l.program = tea.NewProgram(model{}, tea.WithOutput(out), tea.WithInput(nil), tea.WithEnvironment(environ),
		tea.WithoutSignalHandler(), tea.WithFPS(int(2*time.Second/refreshEvery)))
	go func() {
		defer close(l.ended)
		if _, err := l.program.Run(); err != nil {
			l.plain.print("warning: the live panel stopped, and the work goes on: " + err.Error())
		}
	}()
	return l
}

func (l *live) hasEnded() bool {
	select {
	case <-l.ended:
		return true
	default:
		return false
	}
}

func (l *live) show(f frame) {
	if l.hasEnded() {
		l.plain.show(f)
		return
	}
	l.program.Send(f)
}

func (l *live) print(text string) {
	if l.hasEnded() {
		l.plain.print(text)
		return
	}
	l.program.Println(text)
}

func (l *live) close() {
	l.program.Quit()
	<-l.ended
}

type model struct {
	frame frame
	width int
}

func (m model) Init() tea.Cmd { return nil }

func (m model) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	switch message := message.(type) {
	case frame:
		m.frame = message
	case tea.WindowSizeMsg:
		m.width = message.Width
	}
	return m, nil
}

func (m model) View() tea.View {
	var content string
	if m.frame.elapsed > 0 && m.width > 0 {
		content = draw(m.frame, m.width) + "\n"
	}
	// The cursor stays visible, on an empty last line, and no mode is switched on: even a killed process
	// then leaves the terminal as it found it, and the echo of ^C does not land in the panel.
	view := tea.NewView(content)
	view.Cursor = tea.NewCursor(0, strings.Count(content, "\n"))
	view.DisableBracketedPasteMode = true
	return view
}

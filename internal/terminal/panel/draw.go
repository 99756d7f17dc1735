package panel

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/hubtally/hubtally/internal/terminal/progress"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

const (
	maxWidth    = 100
	maxBarWidth = 30
	minBarWidth = 5
	// amountWidth holds "1,000 of 5,000", so that the bars stay still while the numbers grow.
	amountWidth = 14
	minNoteRoom = 8
)

// The terminal's own colours suit both light and dark themes.
var (
	bold   = lipgloss.NewStyle().Bold(true)
	faint  = lipgloss.NewStyle().Faint(true)
	cyan   = lipgloss.NewStyle().Foreground(lipgloss.Cyan)
	green  = lipgloss.NewStyle().Foreground(lipgloss.Green)
	yellow = lipgloss.NewStyle().Foreground(lipgloss.Yellow)
	red    = lipgloss.NewStyle().Foreground(lipgloss.Red)

	spinner = []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
)

// meter is one line of the panel: a task or a quota.
type meter struct {
	mark, name, amount, note string
	filled                   float64
	colour                   lipgloss.Style
}

// draw lays a frame out in lines no wider than width. The final frame keeps only the tasks.
func draw(f frame, width int) string {
	width = min(width-1, maxWidth) // some terminals wrap on reaching the last column
	var tasks, quotas []meter
	for _, task := range f.Tasks {
		tasks = append(tasks, taskMeter(task, f))
	}
	for _, q := range f.quotas {
		quotas = append(quotas, quotaMeter(q))
	}
	columns := layOut(width, append(quotas, tasks...))

	lines := append([]string{heading(f, width)}, columns.draw(tasks)...)
	if !f.final {
		if counters := f.counters(); len(counters) > 0 {
			lines = append(lines, paragraph(strings.Join(counters, " · "), width, lipgloss.NewStyle())...)
		}
		if len(quotas) > 0 {
			lines = append(append(lines, "", bold.Render("Quota left")), columns.draw(quotas)...)
		}
		for _, text := range f.waits() {
			lines = append(lines, paragraph(text, width, yellow)...)
		}
	}
	for i, line := range lines {
		lines[i] = ansi.Truncate(line, width, "…")
	}
	return strings.Join(lines, "\n")
}

func heading(f frame, width int) string {
	clock := termtext.Duration(f.elapsed)
	if f.left > 0 && !f.final {
		clock += " · about " + termtext.Duration(f.left) + " left"
	}
	title := ansi.Truncate(f.title, max(width-lipgloss.Width(clock)-2, 0), "…")
	return bold.Render(title) + "  " + faint.Render(clock)
}

func paragraph(text string, width int, style lipgloss.Style) []string {
	lines := strings.Split(ansi.Wrap(text, max(width-2, 1), ""), "\n")
	for i, line := range lines {
		lines[i] = "  " + style.Render(line)
	}
	return lines
}

func taskMeter(task progress.TaskState, f frame) meter {
	m := meter{name: termtext.Line(task.Name), amount: amount(task), note: termtext.Line(task.Note), colour: cyan}
	if task.Total > 0 {
		m.filled = float64(task.Done) / float64(task.Total)
	}
	switch {
	case task.Finished && task.Done >= task.Total:
		m.mark, m.colour, m.filled = "✓", green, 1
	case task.Finished:
		m.mark, m.colour = "!", yellow
	case f.final:
		m.mark, m.colour, m.note = "·", yellow, "stopped"
	case f.wait.reason != "":
		m.mark = "·"
	default:
		m.mark = string(spinner[int(f.elapsed/refreshEvery)%len(spinner)])
	}
	return m
}

func quotaMeter(q quota) meter {
	if q.limit <= 0 {
		return meter{mark: "○", name: q.name, amount: "not used yet", colour: faint}
	}
	m := meter{mark: "●", name: q.name, filled: float64(q.remaining) / float64(q.limit)}
	m.amount = termtext.Number(q.remaining) + " of " + termtext.Number(q.limit)
	if q.resetsIn > 0 {
		m.note = "resets in " + termtext.Duration(q.resetsIn)
	}
	switch {
	case m.filled > 0.4:
		m.colour = green
	case m.filled > 0.1:
		m.colour = yellow
	default:
		m.colour = red
	}
	return m
}

// columns holds the widths that all meters share. A narrow terminal loses the notes first, then the bars.
type columns struct{ name, bar, amount, note int }

func layOut(width int, meters []meter) columns {
	c := columns{amount: amountWidth}
	for _, m := range meters {
		c.name = max(c.name, lipgloss.Width(m.name))
		c.amount = max(c.amount, lipgloss.Width(m.amount))
	}
	room := width - lipgloss.Width("✓ ") - c.name - c.amount - 2*len("  ")
	c.bar = min(room, maxBarWidth)
	if c.bar < minBarWidth {
		c.bar = 0
	}
	c.note = room - c.bar - len("  ")
	return c
}

func (c columns) draw(meters []meter) []string {
	var lines []string
	for _, m := range meters {
		line := m.colour.Render(m.mark) + " " + lipgloss.PlaceHorizontal(c.name, lipgloss.Left, m.name) + "  "
		if c.bar > 0 {
			// Heavy against light strokes, so that the bar also reads without colour.
			filled := int(min(max(m.filled, 0), 1) * float64(c.bar))
			line += m.colour.Render(strings.Repeat("━", filled)) + faint.Render(strings.Repeat("┈", c.bar-filled)) + "  "
		}
		line += lipgloss.PlaceHorizontal(c.amount, lipgloss.Right, m.amount)
		if c.note >= minNoteRoom && m.note != "" {
			line += "  " + faint.Render(m.note)
		}
		lines = append(lines, line)
	}
	return lines
}

package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/charmbracelet/colorprofile"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/panel"
	"github.com/hubtally/hubtally/internal/terminal/progress"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// app is what the commands share. It is complete by the time that one of them runs.
type app struct {
	Process
	settings config.Settings
	format   render.Format
	asOf     time.Time
	messages *messageStream
	command  string // such as "hubtally sql"
	parsed   bool   // the command line is valid, so a later error is not one of usage
}

// now is the present for an offline command.
func (a *app) now() time.Time {
	if !a.asOf.IsZero() {
		return a.asOf
	}
	return a.Now().UTC()
}

func (a *app) warehouse() *warehouse.Warehouse {
	return warehouse.New(warehouse.Options{
		Path: a.settings.DB, Command: a.command,
		Notify:     func(message string) { a.infof("%s", message) },
		WaitingFor: func(holder string) { a.messages.heldBy.Store(&holder) },
	})
}

func (a *app) warehouseHolder() string { return *cmp.Or(a.messages.heldBy.Load(), new(string)) }

// models is the warehouse with its models under the present config.
func (a *app) models() *warehouse.Warehouse {
	return a.warehouse().Under(warehouse.Settings{Project: a.settings.Project, AsOf: a.asOf})
}

// client returns a client for the configured GitHub. Of the options, the caller sets only its own, such as NoWait.
func (a *app) client(options github.Options) (client *github.Client, err error) {
	options.Endpoint, err = a.endpoint()
	if err != nil {
		return nil, usage.Mark(err)
	}
	if options.Endpoint.Host == demoHost {
		options.Credentials = github.StaticToken("demo")
		a.messages.askedDemo.Store(true)
	} else {
		options.Credentials, err = github.FindCredentials(options.Endpoint, a.settings.Getenv, (*github.App)(a.settings.App))
	}
	if err != nil {
		return nil, err
	}
	options.Concurrency, options.Logger, options.UserAgent = a.settings.Concurrency, a.logger(), "hubtally/"+version()
	return github.New(options), nil
}

func (a *app) endpoint() (github.Endpoint, error) {
	switch s := a.settings; {
	case s.APIURL != "":
		endpoint, err := github.ParseEndpoint(s.APIURL)
		return markDemo(endpoint), err
	case s.Host != "":
		return github.EndpointForHost(s.Host)
	case len(s.IgnoredAddresses) > 0:
		a.warnf("%s in .env is ignored, because an address never comes from a file: set it in the environment, or use --api-url",
			strings.Join(s.IgnoredAddresses, " and "))
	}
	return github.EndpointForHost("github.com")
}

// underPanel runs job while stderr shows its progress. status may be nil.
func underPanel[T any](a *app, title string, status func() github.Status, job func(*progress.Tracker) (T, error)) (T, error) {
	tracker := progress.New()
	display := panel.Start(panel.Options{
		Out: a.Err, Terminal: a.ErrWidth > 0 && a.getenv("TERM") != "dumb", Environ: a.Environ,
		Level: a.settings.LogLevel, Title: title, Tracker: tracker, Status: status, HeldBy: a.warehouseHolder,
	})
	defer display.Stop()
	a.messages.redirect(display)
	defer a.messages.redirect(a.Err)
	return job(tracker)
}

func (a *app) printer() render.Printer {
	styled := a.OutWidth > 0 && a.getenv("NO_COLOR") == "" && colorprofile.Env(a.Environ) >= colorprofile.ANSI
	return render.Printer{Out: a.Out, Format: a.format, Width: a.OutWidth, Styled: styled}
}

func (a *app) isForPeople() bool { return a.format == render.Table || a.format == render.Markdown }

func (a *app) print(result *table.Table) error { return outputError(a.printer().Print(result)) }

// printRow prints a result of one row.
func (a *app) printRow(columns []string, cells ...any) error {
	result := render.NewTable(columns...)
	result.Rows = [][]any{cells}
	return a.print(result)
}

func (a *app) printSections(sections ...render.Section) error {
	return outputError(a.printer().PrintSections(sections...))
}

// readInput runs a read of standard input. A read cannot be cancelled, so on Ctrl-C it is left behind.
func (a *app) readInput(ctx context.Context, read func(io.Reader) (string, error)) (string, error) {
	var text string
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = read(a.In)
		done <- err
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case err := <-done:
		if err != nil {
			return "", usage.Errorf("cannot read standard input: %w", err)
		}
		return text, nil
	}
}

func (a *app) logger() *slog.Logger {
	return slog.New(slog.NewTextHandler(a.messages, &slog.HandlerOptions{Level: a.settings.LogLevel}))
}

func (a *app) infof(format string, args ...any) { a.say(slog.LevelInfo, fmt.Sprintf(format, args...)) }

func (a *app) warnf(format string, args ...any) {
	a.say(slog.LevelWarn, "warning: "+fmt.Sprintf(format, args...))
}

func (a *app) say(level slog.Level, message string) {
	if level >= a.settings.LogLevel {
		fmt.Fprintln(a.messages, termtext.Block(message))
	}
}

// messageStream is stderr, or the space above the panel while there is one.
type messageStream struct {
	mu  sync.Mutex
	out io.Writer
	// heldBy names, for the panel, whoever keeps the warehouse from this command.
	heldBy atomic.Pointer[string]
	// askedDemo has a failure's message say that the GitHub was the demo's.
	askedDemo atomic.Bool
}

func (m *messageStream) Write(lines []byte) (int, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.out.Write(lines)
}

func (m *messageStream) redirect(out io.Writer) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.out = out
}

package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/terminal/progress"
	"github.com/hubtally/hubtally/internal/usage"
)

func TestExitCodeOfEachKindOfError(t *testing.T) {
	for err, want := range map[error]int{
		syscall.EPIPE:                   1,
		outputError(syscall.EPIPE):      0,
		outputError(syscall.ENOSPC):     1,
		usage.Errorf("no"):              2,
		incomplete(errors.New("a gap")): 3,
		&github.QuotaError{}:            3,
		github.ErrNoToken:               4,
		incomplete(github.ErrBadToken):  4,
	} {
		if code, message := outcome(t.Context(), fmt.Errorf("wrapped: %w", err)); code != want || (message == "") != (want == 0) {
			t.Errorf("%v: got %d and %q, want %d", err, code, message, want)
		}
	}
}

func TestInterruptEndsAWaitForInput(t *testing.T) {
	t.Chdir(t.TempDir())
	silent, writer := io.Pipe()
	defer writer.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if code := Run(ctx, Process{Args: []string{"sql", "-"}, In: silent, Out: io.Discard, Err: io.Discard}); code != 130 {
		t.Errorf("exit code %d", code)
	}
}

func TestErrorsCannotDriveTheTerminal(t *testing.T) {
	var stderr strings.Builder
	Run(t.Context(), Process{Args: []string{"--x\x1b[2J"}, Out: io.Discard, Err: &stderr})
	if !strings.Contains(stderr.String(), "unknown flag: --x\ufffd[2J") {
		t.Errorf("got %q", stderr.String())
	}
}

func TestClientTakesItsTokenFromDotEnv(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"filed": %t}`, strings.HasSuffix(r.Header.Get("Authorization"), " filed"))
	}))
	defer server.Close()
	t.Chdir(t.TempDir())
	if err := os.WriteFile(".env", []byte("GITHUB_TOKEN=filed\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	settings, err := config.Load(config.Flags{APIURL: server.URL, Concurrency: "3"}, Process{}.getenv)
	if err != nil {
		t.Fatal(err)
	}
	client, err := (&app{settings: settings, messages: &messageStream{out: io.Discard}}).client(github.Options{})
	if err != nil {
		t.Fatal(err)
	}
	response, err := client.Get(t.Context(), github.RESTRequest{Path: "/user"})
	if err != nil || string(response.Body) != `{"filed": true}` || client.Concurrency() != 3 {
		t.Errorf("got %v, %v, with concurrency %d", response, err, client.Concurrency())
	}
}

func TestLogLevelChoosesWhatAJobSays(t *testing.T) {
	for level, want := range map[slog.Level]string{
		slog.LevelInfo:  "hello\nwarning: careful\npulls: 2 done\n",
		slog.LevelWarn:  "warning: careful\n",
		slog.LevelError: "",
	} {
		var stderr strings.Builder
		a := &app{Process: Process{Err: &stderr}, settings: config.Settings{LogLevel: level}, messages: &messageStream{out: &stderr}}
		_, err := underPanel(a, "Syncing", nil, func(tracker *progress.Tracker) (int, error) {
			a.infof("hello")
			tracker.Warn("careful")
			tracker.Task("pulls").Advance(2)
			tracker.Task("pulls").Finish()
			return 0, io.EOF
		})
		if !errors.Is(err, io.EOF) || stderr.String() != want {
			t.Errorf("%s: got %q and %v", level, stderr.String(), err)
		}
	}
}

package cli

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strconv"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// scriptNow is the clock of every script.
var scriptNow = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

// scriptCommands are those that testdata/script/*.txtar may use beside testscript's own.
var scriptCommands = map[string]func(ts *testscript.TestScript, negated bool, args []string){
	"exits": scriptExits,
	"seed":  scriptSeed,
	"claim": scriptClaim,
	"write": scriptWrite,
	"hub":   scriptHub,
}

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"hubtally": func() {
		process := ThisProcess()
		process.Now = func() time.Time { return scriptNow }
		process.OutWidth, _ = strconv.Atoi(os.Getenv("TERMINAL_WIDTH"))
		os.Exit(Run(context.Background(), process))
	}})
}

func TestScripts(t *testing.T) {
	// A script that forgets to name its own server must not reach the real GitHub.
	stray := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("a script requested %s without setting GITHUB_API_URL", r.URL)
		w.WriteHeader(http.StatusBadRequest)
	}))
	t.Cleanup(stray.Close)
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script",
		Cmds:          scriptCommands,
		UpdateScripts: os.Getenv("UPDATE_SCRIPTS") != "",
		Setup: func(env *testscript.Env) error {
			env.Setenv("GITHUB_API_URL", stray.URL)
			env.Setenv("GH_PATH", "no-such-gh") // nor may it find the user's login
			env.Values[hubKey{}] = &hubSlot{}
			return nil
		},
	})
}

// exits CODE PROGRAM ARG... runs a program and requires that exit code.
func scriptExits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM ARG...")
	}
	code, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// write FILE TEXT writes text with Go's escapes, for bytes that an editor or git might change in a script.
func scriptWrite(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: write FILE TEXT")
	}
	text, err := strconv.Unquote(`"` + args[1] + `"`)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o600))
}

// seed FILE runs a file of SQL on the default warehouse, which it creates if need be.
func scriptSeed(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: seed FILE")
	}
	ctx := context.Background()
	ts.Check(scriptWarehouse(ts).Write(ctx, func(lease *warehouse.Lease) error {
		_, err := lease.Exec(ctx, ts.ReadFile(args[0]))
		return err
	}))
}

// claim JOB holds a job's lock on the default warehouse until the script ends.
func scriptClaim(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: claim JOB")
	}
	release, err := scriptWarehouse(ts).Claim(args[0])
	ts.Check(err)
	ts.Defer(release)
}

func scriptWarehouse(ts *testscript.TestScript) *warehouse.Warehouse {
	return warehouse.New(warehouse.Options{Path: ts.MkAbs(config.DefaultDB)})
}

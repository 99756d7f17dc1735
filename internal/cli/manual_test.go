package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub"
)

// manualNow is years after the manual was written, so that an example with fixed dates finds nothing.
// The demo and every command take it for the present, so the day on which the test runs makes no difference.
var manualNow = time.Date(2031, 5, 14, 12, 0, 0, 0, time.UTC)

var (
	placeholder = regexp.MustCompile(`^\[?[A-Z/]*(\.\.\.)?]?$`)
	// reachesOut matches a command that would talk to something other than the GitHub that it is given.
	reachesOut = regexp.MustCompile(`^hubtally publish|--(post|publish|warehouse|api-url|oidc-issuer|github-client-id)\b`)
	// onlyAsks matches a command that must print an answer.
	onlyAsks = regexp.MustCompile(`^hubtally (report|search|show|sql|scout (top|search|show))\b`)
	// feedsOthers matches a command whose result a later one on its page may read, so it runs on every page that has it.
	feedsOthers = regexp.MustCompile(`^hubtally (init|ledger|scout (crawl|export))\b`)
	// substance matches a row that has more than a period, zeros and dashes.
	substance = regexp.MustCompile(`(?m)^(\d{4}-\S+ .*[1-9]|[^\d\n]|\d+ )`)
	// emptyAnswer matches a list with no entry, and CSV with only zeros.
	emptyAnswer = regexp.MustCompile(`(?m)^(None\.|No thread matches\.|\[\s*])$|\Aperiod,.*\n([\d-]+,\w+(,0?)*\n)*\z`)
	tableRule   = regexp.MustCompile(`(?m)^(.*)\n─[─ ]*\n((?:.+\n)*)`)
)

func TestEveryCommandOfTheManualRunsOnTheDemo(t *testing.T) {
	pages := readManual(t)
	found := 0
	for _, p := range pages {
		found += len(p.examples)
	}
	if found < 200 {
		t.Fatalf("only %d examples were found", found)
	}
	demoDir := t.TempDir()
	t.Chdir(demoDir)
	said := startTheDemo(t)
	exports := regexp.MustCompile(`export (HUBTALLY_DB=\S+) (GITHUB_API_URL=(http://127\.0\.0\.1:\S+))`).FindStringSubmatch(said)
	if exports == nil {
		t.Fatalf("the demo names no GitHub on loopback:\n%s", said)
	}
	hints := regexp.MustCompile(`(?s)Try next:.*?(\n\n|$)`).FindString(said)
	if hints == "" {
		t.Fatalf("the demo gives no hints:\n%s", said)
	}
	pages = append(pages, page{name: "the demo's hints", examples: splitShell(hints)})

	answered := map[string]bool{}
	for _, p := range pages {
		t.Run(p.name, func(t *testing.T) {
			// Each page starts from the demo as it was, since some examples delete.
			dir := t.TempDir()
			if err := os.CopyFS(dir, os.DirFS(demoDir)); err != nil {
				t.Fatal(err)
			}
			t.Chdir(dir)
			if p.name == "checks.md" {
				saveExampleCheck(t, p)
			}
			r := &reader{T: t, environ: slices.Clone(exports[1:3]), apiURL: exports[3], answered: answered}
			for _, e := range p.examples {
				r.follow(e)
			}
			if p.name == "research.md" {
				checkResearch(t, r.lastAnswer)
			}
		})
	}

	t.Run("made-up and real data never share a file", func(t *testing.T) {
		hub := fakehub.Start(scriptWorld(), fakehub.Options{})
		defer hub.Close()
		for _, step := range []struct {
			line string
			want int
		}{
			{"sync acme --db mine.duckdb --api-url " + hub.URL, exitDone},
			{"sync acme --db mine.duckdb --api-url " + exports[3], exitFailed},
			{"scout crawl -q stars:>9 --db mine.duckdb --api-url " + exports[3], exitFailed},
			{"scout crawl -q stars:>9 --db " + demoDB + " --api-url " + hub.URL, exitFailed},
		} {
			if _, code := printedBy(t.Context(), step.line); code != step.want {
				t.Errorf("%s exits %d, want %d", step.line, code, step.want)
			}
		}
	})

	t.Run("whoever forgets the demo's variables is told", func(t *testing.T) {
		said := &transcript{}
		args := []string{"sync", "cli/cli", "--api-url", exports[3]}
		code := Run(t.Context(), Process{Args: args, Environ: exports[1:3], Out: io.Discard, Err: said, Now: func() time.Time { return manualNow }})
		if code != exitFailed || !strings.Contains(said.String(), demoReminder) {
			t.Errorf("the sync exits %d, and says:\n%s", code, said)
		}
	})
}

// transcript keeps a command's messages, and calls onServing once they name a dashboard.
type transcript struct {
	mu        sync.Mutex
	text      strings.Builder
	onServing func()
}

func (s *transcript) Write(lines []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if bytes.Contains(lines, []byte("The dashboard is at")) {
		s.onServing()
	}
	return s.text.Write(lines)
}

func (s *transcript) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

// startTheDemo leaves it serving until the test ends, and returns what it said.
func startTheDemo(t *testing.T) string {
	serving, exited := make(chan struct{}), make(chan struct{})
	said := &transcript{onServing: func() { close(serving) }}
	go func() {
		defer close(exited)
		Run(t.Context(), Process{Args: []string{"demo"}, Out: io.Discard, OutWidth: 100, Err: said, Now: func() time.Time { return manualNow }})
	}()
	t.Cleanup(func() { <-exited })
	select {
	case <-serving:
	case <-exited:
		t.Fatalf("the demo did not serve:\n%s", said)
	}
	return said.String()
}

func saveExampleCheck(t *testing.T, p page) {
	i := slices.IndexFunc(p.examples, func(e example) bool { return strings.HasPrefix(e.input, "-- title:") })
	if err := errors.Join(os.Mkdir("checks", 0o700), os.WriteFile("checks/unreviewed.sql", []byte(p.examples[i].input), 0o600)); err != nil {
		t.Fatal(err)
	}
}

// reader follows one page from top to bottom, in the second terminal that the README describes.
type reader struct {
	*testing.T
	environ    []string
	apiURL     string
	answered   map[string]bool // on any page, so not worth asking again
	lastAnswer string
}

func (r *reader) follow(e example) {
	if e.words[0] == "export" && strings.HasPrefix(e.words[1], "HUBTALLY_DB=") {
		r.environ = append(r.environ, e.words[1])
	}
	if e.words[0] != "hubtally" {
		return
	}
	isName, err := parseExample(e)
	switch key := e.String() + e.input + e.shown + r.environ[len(r.environ)-1]; {
	case err != nil:
		r.Errorf("%s: %v", e, err)
	case isName || e.needsMore || r.answered[key]:
	case reachesOut.MatchString(e.String()):
		r.Errorf("%s: say in a comment what it needs", e)
	default:
		r.answered[key] = !feedsOthers.MatchString(key)
		r.run(e)
	}
}

// parseExample runs nothing. isName is set when a sentence only names a command, or gives its form.
func parseExample(e example) (isName bool, err error) {
	root := newRoot(&app{})
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	command, args, err := root.Find(e.words[1:])
	if err != nil {
		return false, err
	}
	command.InitDefaultHelpFlag()
	if err := command.ParseFlags(args); err != nil {
		return false, err
	}
	given := command.Flags().Args()
	err = errors.Join(command.ValidateArgs(given), command.ValidateRequiredFlags(), command.ValidateFlagGroups())
	if e.isInSentence {
		// The test itself starts the demo, an assistant starts mcp, and init stands in a block where a page depends on it.
		isBare := len(args) == 0 && (err != nil || slices.Contains([]string{"demo", "mcp", "init"}, command.Name()))
		if isBare || slices.ContainsFunc(given, placeholder.MatchString) || slices.Equal(given, []string{"-"}) {
			return true, nil
		}
	}
	return false, err
}

func (r *reader) run(e example) {
	args := append([]string{"--api-url=" + r.apiURL}, e.words[1:]...)
	if i := slices.Index(args, "$(date -d yesterday +%F)"); i >= 0 {
		args[i] = manualNow.AddDate(0, 0, -1).Format(time.DateOnly)
	}
	if e.words[1] == "serve" && !slices.Contains(args, "--export") {
		args = append(args, "--listen=127.0.0.1:0")
	}
	if e.from != "" {
		e.input = readText(r.T, e.from)
	}
	ctx, stop := context.WithCancel(r.Context())
	defer stop()
	var out bytes.Buffer
	said := &transcript{onServing: stop}
	process := Process{
		Args: args, Environ: r.environ, Out: &out, Err: said,
		In: strings.NewReader(cmp.Or(e.input, "y\n")), InIsTerminal: e.input == "",
		Now: func() time.Time { return manualNow.Add(time.Hour) }, // the demo's GitHub has a clock that runs
	}
	if e.shown != "" {
		process.OutWidth = 110
	}
	code := Run(ctx, process)
	r.lastAnswer = out.String()
	r.Logf("$ %s\n%.600s\n%.600s", e, &out, said)
	switch {
	case code != exitDone:
		r.Errorf("%s exits %d", e, code)
	case out.Len() == 0 && (said.String() == "" || onlyAsks.MatchString(e.String())), isHollow(out.String()), strings.Contains(out.String(), "cannot be explained"):
		r.Errorf("%s shows nothing", e)
	case e.shown != "" && !slices.Equal(headings(e.shown), headings(out.String())):
		r.Errorf("%s has the headings %q, and the page shows %q", e, headings(out.String()), headings(e.shown))
	}
	if e.to != "" {
		if err := os.WriteFile(e.to, out.Bytes(), 0o600); err != nil {
			r.Fatal(err)
		}
	}
}

// isHollow reports whether the output is an empty list, or has tables and none with a figure or a name in it.
func isHollow(output string) bool {
	tables := tableRule.FindAllStringSubmatch(output, -1)
	for _, table := range tables {
		if rows, _, _ := strings.Cut(table[2], "* still running"); substance.MatchString(rows) {
			return false
		}
	}
	return tables != nil || emptyAnswer.MatchString(output) || strings.Contains(output, "Digest of") && !strings.Contains(output, "Figures")
}

// headings are those of the first table, or else the first line, as in CSV.
func headings(output string) []string {
	if table := tableRule.FindStringSubmatch(output); table != nil {
		output = table[1]
	}
	line, _, _ := strings.Cut(output, "\n")
	return strings.Fields(line)
}

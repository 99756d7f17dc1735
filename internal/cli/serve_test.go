package cli

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub"
)

// startServing runs a command at a terminal until it serves. When the test ends, it must stop with exit code 0.
func startServing(t *testing.T, args ...string) (address string) {
	t.Helper()
	messages, writer := io.Pipe()
	exited := make(chan int, 1)
	go func() {
		defer writer.Close()
		exited <- Run(t.Context(), Process{
			Args: args, Environ: []string{"GH_TOKEN=" + scriptToken}, Out: io.Discard, OutWidth: 100, Err: writer, Now: func() time.Time { return scriptNow },
		})
	}()
	t.Cleanup(func() {
		if code := <-exited; code != exitDone {
			t.Errorf("exit code %d", code)
		}
	})
	said := ""
	for lines := bufio.NewScanner(messages); lines.Scan(); said += lines.Text() + "\n" {
		if match := regexp.MustCompile(`dashboard is at (\S+)`).FindStringSubmatch(lines.Text()); match != nil {
			go func() { _, _ = io.Copy(io.Discard, messages) }()
			return match[1]
		}
	}
	t.Fatalf("it did not serve:\n%s", said)
	return ""
}

// await fetches a page until it has the text.
func await(t *testing.T, address, want string) (body string, header http.Header) {
	t.Helper()
	for giveUp := time.Now().Add(time.Minute); time.Now().Before(giveUp); time.Sleep(50 * time.Millisecond) {
		response, err := http.Get(address)
		if err != nil {
			t.Fatal(err)
		}
		text, _ := io.ReadAll(response.Body)
		response.Body.Close()
		body = string(text)
		if strings.Contains(body, want) {
			return body, response.Header
		}
	}
	t.Fatalf("%s never had %q:\n%s", address, want, body)
	return "", nil
}

func postTo(t *testing.T, address, form string) {
	t.Helper()
	response, err := http.Post(address, "application/x-www-form-urlencoded", strings.NewReader(form))
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	if response.StatusCode != http.StatusOK {
		t.Fatalf("%s: %s", address, response.Status)
	}
}

func printedBy(ctx context.Context, line string) (out string, code int) {
	var text strings.Builder
	code = Run(ctx, Process{Args: strings.Fields(line), Environ: []string{"GH_TOKEN=" + scriptToken}, Out: &text, Err: io.Discard, Now: func() time.Time { return scriptNow }})
	return text.String(), code
}

func TestTheDemoServesWhatTheCommandLinePrints(t *testing.T) {
	t.Chdir(t.TempDir())
	address := startServing(t, "demo")
	for path, line := range map[string]string{
		"reports":                              "report --format json",
		"reports/flow?by=week&from=90d":        "report flow --by week --from 90d --format json",
		"reports/flow?rows&largest&format=csv": "report flow --rows --largest --format csv",
		"reports/attention":                    "report attention --format json",
		"reports/board?format=csv":             "report board --format csv",
		"scout/search?limit=2&offset=1":        "scout search -n 2 --offset 1 --format json",
	} {
		want, code := printedBy(t.Context(), line+" --db "+demoDB)
		if got, _ := await(t, address+"/api/v1/"+path, ""); got != want || code != exitDone {
			t.Errorf("%s gave\n%.300s\nbut %s exited %d with\n%.300s", path, got, line, code, want)
		}
	}
	t.Run("each parameter of the API does what its flag does", func(t *testing.T) { checkAPIParameters(t, address) })
	if _, header := await(t, address+"/api/v1/scout/search?limit=2", ""); !strings.Contains(header.Get("Link"), "limit=2&offset=2") {
		t.Errorf("headers: %v", header)
	}
	postTo(t, address+"/admin", "form=new-team&name=fresh&members=otter")
	await(t, address+"/flow", `<option value="fresh"`)
	if _, code := printedBy(t.Context(), "report flow --team fresh --db "+demoDB); code != exitUsage {
		t.Errorf("the demo's team reached the user's config: exit code %d", code)
	}
}

func TestServeSyncsAndOutlastsTheQuota(t *testing.T) {
	t.Chdir(t.TempDir())
	hub, spent := fakehub.Start(scriptWorld(), fakehub.Options{}), fakehub.Start(scriptWorld(), fakehub.Options{Limit: 1})
	t.Cleanup(hub.Close)
	t.Cleanup(spent.Close)
	if _, code := printedBy(t.Context(), "sync acme --api-url "+hub.URL); code != exitDone {
		t.Fatalf("exit code %d", code)
	}
	address := startServing(t, "serve", "--listen", "127.0.0.1:0", "--sync-every", "1h", "--api-url", hub.URL)
	metrics, _ := await(t, address+"/metrics", "hubtally_syncs_total 1\n")
	for _, want := range []string{"sync_failures_total 0", "gaps 0", "quota_limit_points 5000", "sync_age_seconds "} {
		if !strings.Contains(metrics, "\nhubtally_"+want) {
			t.Errorf("no %s in\n%s", want, metrics)
		}
	}
	postTo(t, address+"/admin", "form=new-team&name=fresh&members=otter")
	if _, code := printedBy(t.Context(), "report flow --team fresh"); code != exitDone {
		t.Errorf("the command line does not know the new team: exit code %d", code)
	}
	if _, code := printedBy(t.Context(), "serve --listen "+strings.TrimPrefix(address, "http://")); code != exitFailed {
		t.Errorf("a port in use gave exit code %d", code)
	}
	limited := startServing(t, "serve", "--listen", "127.0.0.1:0", "--sync-every", "1h", "--api-url", spent.URL)
	await(t, limited+"/attention", "rate limit is reached. The data is ")
}

package cli

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/sample"
)

// The client ends the session at any output that is not the protocol's, so the debug log tests that too.
func TestMCPServesOverStandardStreamsBesideASync(t *testing.T) {
	hub, dir := fakehub.Start(sample.Uniform(3), fakehub.Options{}), t.TempDir()
	t.Cleanup(hub.Close)
	hubtally := func(args ...string) *exec.Cmd {
		command := exec.CommandContext(t.Context(), "hubtally", append(args, "--api-url", hub.URL)...)
		command.Dir, command.Env = dir, []string{"GH_TOKEN=" + scriptToken}
		return command
	}
	transport := &sdk.CommandTransport{Command: hubtally("mcp", "--log-level", "debug")}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	expect := func(tool, arguments, want string) {
		t.Helper()
		hub.ResetStats()
		got, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
		if err != nil {
			t.Fatal(err)
		}
		if text := got.Content[0].(*sdk.TextContent).Text; !strings.Contains(text, want) || hub.Stats().Requests > 0 {
			t.Errorf("%s made %d requests and gave %s, want none and %s", tool, hub.Stats().Requests, text, want)
		}
	}
	sync := func(stream string) {
		t.Helper()
		if output, err := hubtally("sync", "acme/uniform", "--only", stream).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	}
	const countPulls = `{"query": "SELECT count(*) AS pulls FROM pull_requests"}`

	expect("status", "{}", "There is no warehouse")
	sync("releases")
	expect("sql", countPulls, `{"pulls":0}`)
	sync("pulls")
	expect("sql", countPulls, `{"pulls":3}`)

	if err := os.WriteFile(filepath.Join(dir, config.DefaultFile), []byte("teams:\n  birds:\n    members: [heron]\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	expect("report_throughput", `{"team": ["birds"]}`, `"rows":[{`)
	if err := session.Close(); err != nil {
		t.Errorf("the end of its input did not end the server cleanly: %v", err)
	}
}

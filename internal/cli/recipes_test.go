package cli

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

func TestEveryRecipeAnswersOnTheDemo(t *testing.T) {
	page, err := os.ReadFile("../../docs/recipes.md")
	if err != nil {
		t.Fatal(err)
	}
	db := filepath.Join(t.TempDir(), "demo.duckdb")
	run := func(args ...string) string {
		var out, messages bytes.Buffer
		process := Process{Args: append(args, "--db", db, "--format", "csv"), Out: &out, Err: &messages, Now: func() time.Time { return scriptNow }}
		if code := Run(t.Context(), process); code != 0 {
			t.Fatalf("%v exits %d: %s", args, code, &messages)
		}
		return out.String()
	}
	run("demo", "--no-serve")
	recipes := regexp.MustCompile("(?s)```sh\\s+hubtally (.*?)```").FindAllStringSubmatch(string(page), -1)
	if len(recipes) != 10 {
		t.Errorf("found %d recipes, and the page promises ten", len(recipes))
	}
	for _, recipe := range recipes {
		command, query, hasQuery := strings.Cut(strings.TrimSpace(recipe[1]), `"`)
		args := strings.Fields(command)
		if hasQuery {
			args = append(args, strings.TrimSuffix(query, `"`))
		}
		if answer := run(args...); strings.Count(answer, "\n") < 2 {
			t.Errorf("%v has no rows: %q", args, answer)
		}
	}
}

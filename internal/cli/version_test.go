package cli

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/config"
)

func TestEachKindOfBuildNamesItself(t *testing.T) {
	const pseudo = "v0.0.0-20260302120000-0123456789ab"
	for _, c := range []struct{ module, revision, version, commit string }{
		{"(devel)", "", "dev", "unknown"},
		{"v1.2.0", "", "v1.2.0", "unknown"},
		{"v1.2.0", "fedcba", "v1.2.0", "fedcba"},
		{pseudo, "", pseudo, "0123456789ab"},
	} {
		info := &debug.BuildInfo{Main: debug.Module{Version: c.module}}
		if c.revision != "" {
			info.Settings = []debug.BuildSetting{{Key: "vcs.revision", Value: c.revision}}
		}
		if version, commit := recordedVersion(info); version != c.version || commit != c.commit {
			t.Errorf("%+v: got %s and %s", c, version, commit)
		}
	}
}

func TestAsAnExtensionOfGh(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile(config.DefaultFile, []byte("broken: ["), 0o600); err != nil {
		t.Fatal(err)
	}
	for args, wanted := range map[string]string{
		"help sync":              "gh tally sync cli/cli",
		"sync --help":            "gh tally sync [TARGET...]",
		"version":                " (commit ",
		"__complete sql --forma": "--format",
	} {
		var output strings.Builder
		root := newRoot(&app{})
		nameAfter(filepath.Join("extensions", "gh-tally.exe"), root)
		root.SetArgs(strings.Fields(args))
		root.SetOut(&output)
		root.SetErr(&output)
		if err := root.Execute(); err != nil || !strings.Contains(output.String(), wanted) {
			t.Errorf("%s: %v, and no %q in:\n%s", args, err, wanted, &output)
		}
	}
}

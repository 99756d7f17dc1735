package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
)

// .ci/release sets these with -ldflags -X. Any other build has only what the toolchain recorded.
var releaseVersion, releaseCommit string

// pseudoVersion ends in the commit, which an install by module path records nowhere else.
var pseudoVersion = regexp.MustCompile(`\d{14}-([0-9a-f]{12})`)

func recordedVersion(info *debug.BuildInfo) (version, commit string) {
	version, commit = "dev", "unknown"
	if info == nil {
		return version, commit
	}
	if strings.HasPrefix(info.Main.Version, "v") {
		version = info.Main.Version
	}
	if match := pseudoVersion.FindStringSubmatch(version); match != nil {
		commit = match[1]
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			commit = setting.Value
		}
	}
	return version, commit
}

func version() string {
	info, _ := debug.ReadBuildInfo()
	recorded, _ := recordedVersion(info)
	return cmp.Or(releaseVersion, recorded)
}

func versionLine() string {
	info, _ := debug.ReadBuildInfo()
	_, recorded := recordedVersion(info)
	return fmt.Sprintf("hubtally version %s (commit %.12s)\n", version(), cmp.Or(releaseCommit, recorded))
}

func addVersion(root *cobra.Command) {
	root.Version = versionLine()
	root.SetVersionTemplate("{{.Version}}")
	root.AddCommand(&cobra.Command{
		Use:   "version",
		Short: "Print the version and commit",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			_, err := fmt.Fprint(command.OutOrStdout(), root.Version)
			return outputError(err)
		},
	})
}

// nameAfter makes the help say "gh tally" if the program's file is that extension of gh.
func nameAfter(program string, root *cobra.Command) {
	if strings.HasPrefix(filepath.Base(program), "gh-tally") {
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "gh tally"}
		renameInExamples(root)
	}
}

func renameInExamples(command *cobra.Command) {
	command.Example = strings.ReplaceAll(command.Example, " hubtally ", " gh tally ")
	for _, child := range command.Commands() {
		renameInExamples(child)
	}
}

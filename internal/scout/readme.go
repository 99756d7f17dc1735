package scout

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// usualReadme comes with the details, so that only other names need a follow-up.
const usualReadme = "README.md"

type tree struct{ Entries []treeEntry }

type treeEntry struct {
	Name, Type string
	Mode       int
}

// isLink reports whether it is a symbolic link, whose text is its target's path.
func (e treeEntry) isLink() bool { return e.Mode == 0o120000 }

var readmeName = regexp.MustCompile(`(?i)^readme(\.[a-z]+)?$`)

// findReadme looks in the folders in GitHub's own order, and in each prefers Markdown.
func findReadme(dotGitHub, root, docs tree) (path string, isLink bool) {
	for i, folder := range []tree{dotGitHub, root, docs} {
		found := ""
		for _, entry := range folder.Entries {
			isBetter := found == "" || entry.Name == usualReadme || (!isMarkdown(found) && isMarkdown(entry.Name))
			if entry.Type == "blob" && isBetter && readmeName.MatchString(entry.Name) {
				found, isLink = entry.Name, entry.isLink()
			}
		}
		if found != "" {
			return []string{".github/", "", "docs/"}[i] + found, isLink
		}
	}
	return "", false
}

func isMarkdown(name string) bool { return strings.HasSuffix(strings.ToLower(name), ".md") }

var (
	badgeSigns   = []string{"shields.io", "badge.svg", "/badge/", "/badges/", "badgen.net", "badge.fury.io", "travis-ci.", "codecov.io/gh", "?badge"}
	installSigns = []string{
		"pip install", "pip3 install", "pipx install", "uv add", "uv tool install", "uv sync", "poetry add", "poetry install", "conda install", "conda env create",
		"npm install", "npm i ", "npx ", "yarn add", "pnpm add", "pnpm install", "bun add", "cargo install", "cargo add", "go install", "go get ",
		"gem install", "bundle add", "composer require", "dotnet add package", "install-package", "brew install", "apt install", "apt-get install",
		"winget install", "choco install", "scoop install", "docker run", "docker pull", "docker compose up", "docker-compose up", "helm install", "make install",
		"install.packages(", "install_github(", "pub add", "pod install", "nix run", "<dependency>", "setup.py install",
	}
	demoSigns = []string{".gif", "asciinema.org", "youtube.com/", "youtu.be/", "colab.research.google.com", "huggingface.co/spaces", "live demo", "[demo", "online demo"}

	installHeading = regexp.MustCompile(`\b(install(ation|ing)?|set ?up|getting started|quick ?start)\b`)
	demoHeading    = regexp.MustCompile(`\b(demos?|screenshots?|playground|showcase)\b`)
	markedHeading  = regexp.MustCompile(`^(#{1,6}\s|={1,6} \S|<h[1-6][ >])`)
)

// scoreReadme gives a fifth each for over 500 characters, more than 3 headings, badges,
// install instructions and a demo.
func scoreReadme(text string) float64 {
	lower := strings.ToLower(text)
	headings := headingsOf(lower)
	has := func(signs []string) bool {
		return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(lower, sign) })
	}
	outline, fifths := strings.Join(headings, "\n"), 0
	for _, holds := range []bool{
		utf8.RuneCountInString(text) > 500, len(headings) > 3, has(badgeSigns),
		installHeading.MatchString(outline) || has(installSigns), demoHeading.MatchString(outline) || has(demoSigns),
	} {
		if holds {
			fifths++
		}
	}
	return float64(fifths) / 5
}

// headingsOf finds those of Markdown, reStructuredText, AsciiDoc and HTML, and not the comments in a code block.
func headingsOf(text string) (headings []string) {
	previous, inCode := "", false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		isUnderline := len(line) >= 3 && strings.Trim(line, line[:1]) == "" && strings.ContainsAny(line[:1], "=-~^") && previous != ""
		switch {
		case isUnderline && !inCode:
			headings, line = append(headings, previous), ""
		case strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~"):
			inCode, line = !inCode, ""
		case !inCode && line != "" && strings.ContainsAny(line[:1], "#=<") && markedHeading.MatchString(line):
			headings, line = append(headings, line), ""
		}
		previous = line
	}
	return headings
}

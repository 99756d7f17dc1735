package scout

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/hubtally/hubtally/internal/fakehub/world"
)

const storedReadme = "SELECT readme_path, text, readme_score FROM scout.repositories LEFT JOIN scout.readmes ON id = repository_id WHERE stars = ?"

func TestReadmeLinksAreFollowed(t *testing.T) {
	const followed, none = "[[pkg/core/intro.md pip install it 0.2]]", "[[<nil> <nil> 0]]"
	cases := []struct {
		links map[string]string
		want  string
	}{
		{map[string]string{"README.md": "pkg/core/intro.md"}, followed},
		{map[string]string{".github/README.md": "../pkg/./core/intro.md"}, followed},
		{map[string]string{"readme.rst": "./next", "next": "pkg/last", "pkg/last": "core/intro.md"}, followed},
		{map[string]string{"README.md": "back", "back": "README.md"}, none},
		{map[string]string{"README.md": "../pkg/core/intro.md"}, none},
		{map[string]string{"README.md": "/pkg/core/intro.md"}, none},
		{map[string]string{"README.md": "missing/file.md"}, none},
		{map[string]string{"README.md": "pkg"}, none},
	}
	r := newRig(t, len(cases), func(i int, repo *world.Repository) {
		repo.Stars, repo.Files, repo.SymbolicLinks = i, maps.Clone(cases[i].links), slices.Collect(maps.Keys(cases[i].links))
		repo.Files["pkg/core/intro.md"] = "pip install it"
	})
	expect(r, "errors", r.crawl().Errors, 0)
	for i, c := range cases {
		r.expectRows(c.want, storedReadme, i)
	}
}

func TestReadmeStoredAsItsPathHeals(t *testing.T) {
	r := newRig(t, 3, func(i int, repo *world.Repository) {
		repo.Stars = i
		if i == 0 {
			repo.Files = map[string]string{"README.md": "intro.md", "intro.md": "pip install it"}
		}
	})
	r.crawl()
	r.expectRows("[[README.md intro.md 0]]", storedReadme, 0)
	r.hub.Edit(func(*world.World) { r.repos[0].SymbolicLinks = []string{"README.md"} })
	migration, err := os.ReadFile("../warehouse/schema/migrations/0009_research.sql")
	r.must(err)
	r.exec(string(regexp.MustCompile(`UPDATE scout.repositories SET needs_enrichment[^;]*`).Find(migration)))
	expect(r, "enriched", r.crawl().Enriched, 1)
	r.expectRows("[[intro.md pip install it 0.2]]", storedReadme, 0)
}

package pages

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/terminal/render"
)

// downloadLink is how an exported page lists a CSV file as its own.
var downloadLink = regexp.MustCompile(`<a class="csv" href="([a-z]+-\d+\.csv)" download>`)

// Export writes each page's default view to dir as a static site, and says how many pages it has.
// Nothing is written until every page is built.
func (s *Site) Export(ctx context.Context, dir string) (pageCount int, err error) {
	s.isStatic = true
	written := map[string][]byte{".nojekyll": nil}
	for _, p := range pages() {
		if p.isHidden {
			continue
		}
		if err := s.exportPage(ctx, p, written); err != nil {
			return 0, fmt.Errorf("the %s page: %w", p.title, err)
		}
		pageCount++
	}
	for _, name := range assetsNamed("*") {
		written[name], err = files.ReadFile(name)
		if err != nil {
			return 0, err
		}
	}
	folderMode, fileMode := fs.FileMode(0o700), fs.FileMode(0o600)
	if s.PublicOnly {
		folderMode, fileMode = 0o755, 0o644
	}
	if err := os.MkdirAll(filepath.Join(dir, "assets"), folderMode); err != nil {
		return 0, fmt.Errorf("cannot export to %s: name a folder that you can write to (%w)", dir, err)
	}
	if err := removeStaleDownloads(dir, written); err != nil {
		return 0, err
	}
	for name, content := range written {
		if err := config.ReplaceFile(filepath.Join(dir, name), content, fileMode); err != nil {
			return 0, err
		}
	}
	return pageCount, nil
}

// removeStaleDownloads deletes the CSV files that an earlier export's pages list and this one does not write, since
// they may hold private rows. It must run before those pages are replaced.
func removeStaleDownloads(dir string, written map[string][]byte) error {
	for _, p := range pages() {
		earlier, err := os.ReadFile(filepath.Join(dir, fileName(p.path)+".html"))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for _, link := range downloadLink.FindAllStringSubmatch(string(earlier), -1) {
			if _, isCurrent := written[link[1]]; isCurrent {
				continue
			}
			if err := os.Remove(filepath.Join(dir, link[1])); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return nil
}

func (s *Site) exportPage(ctx context.Context, p *page, written map[string][]byte) error {
	v, err := s.build(ctx, p, nil)
	if err != nil {
		return err
	}
	v.Form = nil
	written[fileName(p.path)+".html"], err = execute(templates.Lookup("layout.html"), s.frame(v))
	if err != nil {
		return err
	}
	for _, b := range v.Blocks {
		if b.download == nil {
			continue
		}
		table, err := b.download(ctx)
		if err != nil {
			return err
		}
		var text bytes.Buffer
		if err := (render.Printer{Out: &text, Format: render.CSV}).Print(table); err != nil {
			return err
		}
		written[b.CSV] = text.Bytes()
	}
	return nil
}

package pages

import (
	"bytes"
	"embed"
	"html/template"
	"net/http"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/web/chart"
	"github.com/hubtally/hubtally/internal/web/params"
)

//go:embed templates assets
var files embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"styles": func() []int { return []int{0, 1, 2, 3, 4, 5, 6}[:chart.Styles] },
	// sentence splits text at its backticks, so that every second part can be set as code.
	"sentence": func(text string) []string { return strings.Split(capital(text), "`") },
	// anchor lets a mark link to a table on its own page, whose title is one word.
	"anchor": func(title string) string {
		if strings.Contains(title, " ") {
			return ""
		}
		return strings.ToLower(title)
	},
	"isOdd": func(n int) bool { return n%2 == 1 },
}).ParseFS(files, "templates/*.html"))

func capital(text string) string {
	if text == "" || text[0] >= 0x80 {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// Frame is a view with what surrounds it.
type Frame struct {
	*view
	Root     string // what an asset's path starts with
	Path     string
	Menu     []Link
	Bar      *form
	ClearBar string
	// Banners say what a server is doing, such as when its next sync comes.
	Banners []string
	// Account is shown at the end of the menu. SignOut, if set, is where its button posts.
	Account, SignOut string
	Footer           string
}

func (s *Site) frame(v *view) *Frame {
	f := &Frame{view: v, Root: "/", Path: v.page.path}
	shared := params.Pick(v.query, sharedFilters()...)
	for _, p := range pages() {
		if !p.isHidden {
			f.Menu = append(f.Menu, Link{p.title, s.href(p.path, shared), p.path == v.page.path})
		}
	}
	if s.isStatic {
		f.Root, f.Footer = "", "Exported on "+s.Now().UTC().Format("2 January 2006 at 15:04 UTC")+"."
		return f
	}
	if len(v.page.filters) > 0 && !v.IsEmpty {
		f.Bar = v.filterBar()
		if len(shared) > 0 {
			f.ClearBar = v.page.path
		}
	}
	return f
}

// add appends a field, which takes the place of a kept parameter. A select always has its own value among its options.
func (f *form) add(one field) {
	if one.Options != nil && !slices.ContainsFunc(one.Options, func(o option) bool { return o.Value == one.Value }) {
		one.Options = append(one.Options, option{one.Value, one.Value})
	}
	f.Fields, f.Kept = append(f.Fields, one), params.With(f.Kept, one.Name, "")
}

func execute(t *template.Template, data any) ([]byte, error) {
	var out bytes.Buffer
	err := t.Execute(&out, data)
	return out.Bytes(), err
}

func (s *Site) show(w http.ResponseWriter, r *http.Request, status int, v *view) {
	f := s.frame(v)
	if s.Decorate != nil {
		s.Decorate(r, f)
	}
	page, err := execute(templates.Lookup("layout.html"), f)
	if err != nil {
		http.Error(w, s.Explain(err), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = w.Write(page) // fails only if the visitor has left
}

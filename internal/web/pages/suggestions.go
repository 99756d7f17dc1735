package pages

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/web/source"
)

const (
	// suggestionsInPage bounds the names that a field offers before anything is typed, or without script.
	suggestionsInPage  = 200
	suggestionsAsTyped = 20
)

// serveSuggestions answers a field's script with the stored names that fit what has been typed.
func (s *Site) serveSuggestions(w http.ResponseWriter, r *http.Request) {
	// The names may be a minute old, so that typing during a sync does not read them again at each key.
	names, err := s.names.get(fmt.Sprint(s.Now().Unix()/60, s.Project()), func() (map[string][]string, error) {
		return source.Limited(r.Context(), func(ctx context.Context) (map[string][]string, error) {
			return metric.ReadNames(ctx, s.Warehouse, s.Options())
		})
	})
	if err != nil {
		http.Error(w, s.Explain(err), source.StatusOf(err))
		return
	}
	query := r.URL.Query()
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(namesFitting(names[query.Get("for")], query.Get("typed"))) // fails only if the visitor has left
}

// namesFitting puts the names that start with the text, with or without their owner, before those that only contain it.
func namesFitting(names []string, typed string) []string {
	typed = strings.ToLower(strings.TrimSpace(typed))
	starting, containing := []string{}, []string{}
	for _, name := range names {
		switch lower := strings.ToLower(name); {
		case strings.Contains("/"+lower, "/"+typed):
			starting = append(starting, name)
		case strings.Contains(lower, typed):
			containing = append(containing, name)
		}
	}
	starting = append(starting, containing...)
	return starting[:min(len(starting), suggestionsAsTyped)]
}

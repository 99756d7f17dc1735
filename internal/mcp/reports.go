package mcp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/report"
)

// reportTools gives each report a tool, with just the parameters that it takes.
func (s server) reportTools() (tools []tool) {
	for _, name := range slices.Insert(report.Names(), 0, "") {
		r := report.Find(name)
		t := tool{name: "report_" + cmp.Or(name, "overview"), description: describe(r)}
		if r.Argument != "" {
			t.parameters = append(t.parameters, parameter{name: "login", description: "Whom the report is about", isRequired: true})
		}
		for _, p := range metric.Parameters {
			if r.Takes(p) {
				t.parameters = append(t.parameters, declared(p, r.Allowed(p)))
			}
		}
		t.run = func(ctx context.Context, c call) (result, error) { return s.runReport(ctx, name, c) }
		tools = append(tools, t)
	}
	return tools
}

func describe(r *report.Report) string {
	text := "A report: " + inToolWords(r.Summary) + "."
	var names []string
	for _, m := range r.Measures {
		names = append(names, m.Name)
	}
	if names != nil {
		text += " Its figures: " + strings.Join(names, ", ") + "."
	}
	return text
}

func (s server) runReport(ctx context.Context, name string, c call) (result, error) {
	request, err := s.Request(name, c.Values)
	if err != nil {
		return result{}, err
	}
	if request.Rows != "" {
		request.Limit = c.rowsNeeded()
	}
	found, err := report.Run(ctx, s.Warehouse, request)
	if err != nil {
		return result{}, err
	}
	answered := result{title: found.Heading, sections: found.Sections, notes: append(found.Notes, found.Basis), hasOwnNotes: true}
	if request.Rows != "" {
		answered.total, answered.isPartial = found.Total, true
	}
	return answered, nil
}

func (s server) statusTool() tool {
	return tool{
		name:        "status",
		description: "What is stored, how fresh it is, what is missing and why, and how the last syncs ended.",
		run: func(ctx context.Context, _ call) (result, error) {
			sections, _, err := report.Status(ctx, s.Warehouse, report.StatusOptions{Now: s.present(), Complete: true})
			return result{sections: sections}, err
		},
	}
}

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
// Every conversation pays for the list of tools, so only the overview describes the parameters that reports share.
func (s server) reportTools() (tools []tool) {
	for _, name := range slices.Insert(report.Names(), 0, "") {
		r := report.Find(name)
		t := tool{name: "report_" + cmp.Or(name, "overview"), description: describe(r)}
		if name == "" {
			t.description += sharedMeanings()
		}
		if r.Argument != "" {
			t.parameters = append(t.parameters, parameter{name: "login", description: "Whom the report is about", isRequired: true})
		}
		for _, p := range metric.Parameters {
			if r.Takes(p) {
				offered := declared(p, r.Allowed(p))
				if isShared(p) {
					offered.description = ""
				}
				t.parameters = append(t.parameters, offered)
			}
		}
		t.run = func(ctx context.Context, c call) (result, error) { return s.runReport(ctx, name, c) }
		tools = append(tools, t)
	}
	return tools
}

func isShared(p *metric.Parameter) bool {
	return len(slices.DeleteFunc(slices.Clone(report.Names()), func(name string) bool { return !report.Find(name).Takes(p) })) > 2
}

func sharedMeanings() string {
	text := "\nIn every report tool that has them, these arguments mean:"
	for _, p := range metric.Parameters {
		if isShared(p) {
			text += "\n" + p.Name + ": " + inToolWords(p.Description())
		}
	}
	return text
}

func describe(r *report.Report) string {
	text := "A report: " + inToolWords(r.Summary) + "."
	var names []string
	for _, m := range r.Measures {
		names = append(names, m.Name)
	}
	if names != nil && !r.Takes(metric.Find("rows")) { // otherwise the values of rows name them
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

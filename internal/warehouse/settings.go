package warehouse

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/config"
)

// Settings is what the models read besides the facts.
type Settings struct {
	Project config.Project
	// AsOf, if set, makes the models ignore what happened after it.
	AsOf time.Time
	// ListsBotsOnce is for a reader with several statements on models. Each would otherwise plan the view of bots a few times.
	ListsBotsOnce bool
}

// settingsTable is one settings_* table with its rows. An empty cell is null.
type settingsTable struct {
	name string
	rows [][]string
}

func settingsTables(project config.Project) []settingsTable {
	var bots, emails, statuses [][]string
	for _, login := range project.Bots.Logins {
		login = strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(login), "@"), "app/")
		bots = append(bots, []string{strings.TrimSuffix(login, "[bot]"), ""})
	}
	for _, team := range project.Bots.Teams {
		bots = append(bots, []string{"", strings.TrimPrefix(team, "@")})
	}
	for login, addresses := range project.Emails {
		for _, address := range addresses {
			emails = append(emails, []string{strings.TrimSpace(login), address})
		}
	}
	for board, categories := range project.Statuses.ByBoard() {
		for category, names := range categories.All() {
			for _, name := range names {
				statuses = append(statuses, []string{strings.TrimSpace(board), name, category})
			}
		}
	}
	return []settingsTable{
		{"settings_bots", bots}, {"settings_emails", emails}, {"settings_statuses", statuses},
		{"settings_agents", agentRows(project.Agents.WithKnown())},
		{"settings_bug_labels", oneColumn(project.BugLabels)},
		{"settings_hotfix_labels", oneColumn(project.Delivery.Hotfixes())},
		{"settings_incident_labels", oneColumn(project.Delivery.Incidents())},
	}
}

func agentRows(agents config.Agents) (rows [][]string) {
	for _, login := range agents.Logins {
		login, isApp := strings.CutPrefix(strings.TrimPrefix(strings.TrimSpace(login), "@"), "app/")
		if isApp {
			login = strings.TrimSuffix(login, "[bot]") + "[bot]"
		}
		rows = append(rows, []string{login, ""})
	}
	for _, email := range agents.Emails {
		rows = append(rows, []string{"", strings.TrimSpace(email)})
	}
	return rows
}

func oneColumn(cells []string) [][]string { return slices.Collect(slices.Chunk(cells, 1)) }

func (t settingsTable) insert() string {
	var tuples []string
	for _, row := range t.rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = QuoteText(cell)
		}
		tuples = append(tuples, "("+strings.Join(cells, ", ")+")")
	}
	if len(tuples) == 0 {
		return ""
	}
	return "INSERT INTO " + t.name + " SELECT nullif(lower(COLUMNS(*)), '') FROM (VALUES " + strings.Join(tuples, ", ") + ");"
}

// settingsMacros gives the definitions of the settings_* macros, each as it follows the word MACRO.
func settingsMacros(project config.Project) []string {
	conventions := project.Conventions
	approves := []string{"false"}
	for _, pattern := range conventions.ApprovalPatterns() {
		approves = append(approves, "comment_matches(body, "+QuoteText(pattern)+")")
	}
	return append(categoryMacros(project.Categories),
		"settings_approves(body) AS "+strings.Join(approves, " OR "),
		fmt.Sprint("settings_merged_by_commit() AS ", conventions.MergedByCommit),
		"settings_merged_labels() AS "+lowerList(conventions.MergedLabels),
	)
}

// TablesBehind gives the further tables that a reader of some tables depends on under these conventions.
func TablesBehind(conventions config.Conventions, read []string) (tables []string) {
	if len(conventions.ApprovalComments) > 0 && slices.Contains(read, "reviews") {
		tables = append(tables, "comments")
	}
	if conventions.MergedByCommit && slices.Contains(read, "pull_requests") {
		tables = append(tables, "events")
	}
	if len(conventions.MergedLabels) > 0 && slices.Contains(read, "pull_requests") {
		tables = append(tables, "item_labels")
	}
	return tables
}

// SettingsDigest changes with all that the models and the rollouts take from a config.
func SettingsDigest(project config.Project) string {
	lines := settingsMacros(project)
	for _, table := range settingsTables(project) {
		for _, row := range table.rows {
			lines = append(lines, fmt.Sprintf("%s %q", table.name, row))
		}
	}
	slices.Sort(lines) // some rows come from maps
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q %#v", lines, project.Delivery)))
}

// StoreSettings saves the config for other DuckDB clients to see the models under.
func (l *Lease) StoreSettings(ctx context.Context, project config.Project) error {
	var script strings.Builder
	for _, table := range settingsTables(project) {
		script.WriteString("DELETE FROM " + table.name + ";" + table.insert())
	}
	for _, macro := range settingsMacros(project) {
		script.WriteString("CREATE OR REPLACE MACRO " + macro + ";")
	}
	_, err := l.Exec(ctx, script.String())
	return err
}

// keepTemporaries commits a reader's temporary tables, so that they outlive a rollback.
const keepTemporaries = "COMMIT; BEGIN TRANSACTION READ ONLY"

// shadowed hides the stored settings from fn behind those of Under, in temporary tables that last as long as its read lease.
func (w *Warehouse) shadowed(ctx context.Context, fn func(*Lease) error) func(*Lease) error {
	if w.settings == nil {
		return fn
	}
	var script strings.Builder
	for _, table := range settingsTables(w.settings.Project) {
		fmt.Fprintf(&script, "CREATE TEMP TABLE %s AS FROM %s LIMIT 0; %s", table.name, quoteTable(table.name), table.insert())
	}
	for _, macro := range settingsMacros(w.settings.Project) {
		script.WriteString("CREATE TEMP MACRO " + macro + ";")
	}
	if w.settings.ListsBotsOnce {
		script.WriteString("CREATE TEMP TABLE bots AS FROM " + quoteTable("bots") + ";")
	}
	if !w.settings.AsOf.IsZero() {
		fmt.Fprintf(&script, "CREATE TEMP MACRO as_of() AS TIMESTAMP '%s';", w.settings.AsOf.UTC().Format(time.DateTime))
	}
	return func(l *Lease) error {
		if _, err := l.Exec(ctx, script.String()+keepTemporaries); err != nil {
			return err
		}
		l.under, l.rollouts = w, &rolloutCheck{delivery: w.settings.Project.Delivery}
		return fn(l)
	}
}

// Under returns the same warehouse, with its models read under these settings.
func (w *Warehouse) Under(settings Settings) *Warehouse {
	view := *w
	view.settings = &settings
	return &view
}

package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/thread"
)

func newShowCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "show ITEM", Short: "Print a pull request, issue or discussion with all its comments",
		Args:              oneArgument("name one thread, as in owner/name#12, or give its URL; a shell needs quotes around '#12'"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, args []string) error {
			t, err := thread.Show(command.Context(), a.warehouse(), args[0], a.underSettings(metric.Options{}))
			if err != nil {
				return err
			}
			defer a.warnOfNotes(t.Notes)
			return outputError(a.printThread(t))
		},
	}
}

func (a *app) printThread(t *thread.Thread) (err error) {
	switch a.format {
	case render.JSON:
		err = a.printer().PrintJSON(t)
	case render.CSV:
		posts := render.NewTable("id", "kind", "author", "created_at", "state", "path", "reply_to", "is_answer", "body")
		for _, p := range t.AllPosts() {
			posts.Rows = append(posts.Rows, []any{p.ID, p.Kind, string(p.Author), p.CreatedAt, p.State, p.Path, p.ReplyTo, p.IsAnswer, p.Body})
		}
		err = a.printer().Print(posts)
	case render.Markdown:
		_, err = fmt.Fprint(a.Out, t.Markdown())
	default:
		_, err = fmt.Fprint(a.Out, a.threadAsText(t))
	}
	return err
}

// threadAsText puts a bar before every line of a text, so that none can pass for the start of another post.
func (a *app) threadAsText(t *thread.Thread) string {
	var out strings.Builder
	out.WriteString(a.wrapped("", a.styled(nameStyle, t.Heading())) + a.wrapped("", a.styled(factStyle, t.Facts())) + a.styled(factStyle, t.URL) + "\n")
	for _, post := range t.AllPosts() {
		indent := ""
		if post.ReplyTo != "" {
			indent = "    "
		}
		out.WriteString("\n" + a.wrapped(indent, a.styled(nameStyle, post.Byline())))
		if body := post.SafeBody(); body != "" {
			out.WriteString(a.wrapped(indent+"│ ", strings.ReplaceAll(body, "\t", "    ")))
		}
	}
	return out.String()
}

package thread

import (
	"fmt"
	"strings"

	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

// Markdown gives the whole thread. Each text stands in a fence, where no HTML or image is live and no post can pose as another.
func (t *Thread) Markdown() string {
	var out strings.Builder
	fmt.Fprintf(&out, "# %s\n\n%s\n\n%s\n", render.EscapeMarkdown(t.Heading()), render.EscapeMarkdown(t.Facts()), render.EscapeMarkdown(t.URL))
	for _, post := range t.AllPosts() {
		level := "##"
		if post.ReplyTo != "" {
			level = "###"
		}
		fmt.Fprintf(&out, "\n%s %s\n", level, render.EscapeMarkdown(post.Byline()))
		if body := post.SafeBody(); body != "" {
			fence := strings.Repeat("`", max(2, longestRun(body, '`'))+1)
			fmt.Fprintf(&out, "\n%stext\n%s\n%[1]s\n", fence, body)
		}
	}
	return out.String()
}

// SafeBody gives the text without blank lines around it, and with no character that a terminal would act on.
func (p Post) SafeBody() string {
	return strings.TrimLeft(strings.TrimRight(termtext.Block(p.Body), " \t\n"), "\n")
}

func longestRun(text string, of rune) (longest int) {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != of }) {
		longest = max(longest, len(run))
	}
	return longest
}

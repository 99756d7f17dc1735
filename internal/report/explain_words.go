package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/terminal/render"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
)

const (
	withinUsual = "within the usual variation"
	noFigure    = "the report has no figure for it"
)

// sentence gives the finding in one sentence.
func (e *Explanation) sentence() string {
	name := e.subject()
	if e.Verdict == Unexplained {
		return name + " cannot be explained: " + e.obstacle() + "."
	}
	value, _ := metric.Number(e.Value)
	previous, _ := metric.Number(e.Previous)
	moved := name + " rose " + e.fromTo(e.Previous, e.Value)
	if value < previous {
		moved = name + " fell " + e.fromTo(e.Previous, e.Value)
	}
	switch {
	case e.figure(e.Value) == e.figure(e.Previous) && e.Verdict == UsualVariation:
		return name + " stayed at " + e.figure(e.Value) + ", which is " + withinUsual + "."
	case e.Verdict == Found:
		f := e.Factors[0]
		return fmt.Sprintf("%s, and %s of that is associated with %s, %s.", moved, shareInWords(f.Share), f.inWords(), e.howInWords(f))
	case e.Verdict == Widespread && e.stage.Words != "":
		return moved + ", most of all in " + e.stage.Words + ", and no one group stands out."
	case e.Verdict == Widespread:
		return moved + ", and no one group stands out."
	case len(e.Factors) > 0 && e.Factors[0].StandsOut:
		return fmt.Sprintf("%s, which is %s, but one group stands out: %s, %s.", moved, withinUsual, e.Factors[0].inWords(), e.howInWords(e.Factors[0]))
	}
	return moved + ", which is " + withinUsual + "."
}

// subject names the measure as a sentence's start.
func (e *Explanation) subject() string {
	name := strings.NewReplacer("_hours", " time", "days_to", "time to", "_days", " time", "_", " ").Replace(e.Measure.Name)
	switch {
	case e.Measure.Aggregate != metric.Count && e.Measure.Aggregate != metric.Distinct:
		return "The " + name
	case strings.HasSuffix(name, "ed") && !strings.Contains(name, " "): // merged, opened
		return "The number " + name
	}
	return "The number of " + name
}

func (e *Explanation) figure(cell any) string {
	value, _ := metric.Number(cell)
	return render.Figure(e.Unit, value)
}

func (e *Explanation) fromTo(previous, value any) string {
	return "from " + e.figure(previous) + " to " + e.figure(value)
}

func shareInWords(share float64) string {
	if share >= 1 {
		return "all"
	}
	return render.Figure(table.Share, share)
}

func (f Factor) inWords() string {
	if f.Group == "" {
		return "what has no " + f.Dimension
	}
	return f.Dimension + " " + f.Group
}

// isNewName reports whether the group is a name that people give, and hardly gave in the range before.
func (f Factor) isNewName() bool {
	return (f.Dimension == "label" || f.Dimension == "milestone") && f.Group != "" && f.PreviousItems < fewestToCompare
}

func (e *Explanation) howInWords(f Factor) string {
	items := fmt.Sprintf("from %s to %s", termtext.Number(f.PreviousItems), counted(f.Items, "item", "items"))
	resized, hasChanged := strings.CutPrefix(f.How, changed)
	switch {
	case !hasChanged && isTotal(e.Measure):
		return "which " + f.How + " " + items
	case !hasChanged && f.Value != nil && f.Previous != nil: // its own figure may have moved too, though not beyond noise
		return fmt.Sprintf("which %s as a part of the whole (%s), while its own figure went %s", f.How, items, e.fromTo(f.Previous, f.Value))
	case !hasChanged: // it may have grown only as a part of the whole
		return fmt.Sprintf("which merely %s as a part of the whole (%s, at %s)", f.How, items, e.figure(cmp.Or(f.Value, f.Previous)))
	}
	words := "where it went " + e.fromTo(f.Previous, f.Value)
	if f.Stage != "" {
		words += ", most of all in " + f.stageWords
	}
	if resized != "" {
		words += ", and which went " + items
	}
	return words
}

// caveat says how far the finding can be trusted.
func (e *Explanation) caveat() string {
	var sentences []string
	if len(e.Factors) > 0 {
		sentences = append(sentences, "This is an association, not a cause. A share is the part of the change that goes away without the group; shares overlap, and do not add up to 100%.")
	}
	if slices.ContainsFunc(e.Factors, func(f Factor) bool { return f.Share > 1 }) {
		sentences = append(sentences, "Above 100%, the rest moved the other way.")
	}
	if slices.ContainsFunc(e.Factors, Factor.isNewName) {
		sentences = append(sentences, "A label or milestone that was hardly used before may only be a new name for the same work.")
	}
	if len(e.Factors) > 0 && e.Verdict == UsualVariation {
		sentences = append(sentences, "Shares of a change that may be noise say little.")
	}
	if e.unread != nil {
		sentences = append(sentences, "Not tried until a sync has read it for all items: "+strings.Join(e.unread, ", ")+".")
	}
	if e.Verdict != Unexplained && e.Note != "" {
		sentences = append(sentences, "Read the change with care: "+e.Note+".")
	}
	return strings.Join(sentences, " ")
}

package report

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/usage"
)

// dayPrefix marks a value of --from or --to as a day, where a tag has the same name.
const dayPrefix = "day:"

// release is one that is not a draft.
type release struct {
	id, tag, url, commit string
	publishedAt          time.Time
	isPrerelease         bool
}

// chooseDigestRange reads --from and --to as tags if each names a release of the only repository, and else as days.
func chooseDigestRange(r *run) error {
	from, to := strings.TrimSpace(r.request.From), strings.TrimSpace(r.request.To)
	var all []release
	if len(r.SelectedRepositories()) == 1 && from+to != "" {
		var err error
		all, err = readReleases(r)
		if err != nil {
			return err
		}
		first, last := tagged(all, from), tagged(all, to)
		// A lone value that can be a day is one: --from 2026-03-05 asks for the days since.
		_, notADay := r.between(from, to)
		if (first != nil && last != nil) || (notADay != nil && (first != nil || from == "") && (last != nil || to == "")) {
			return r.traceReleases(all, first, last)
		}
	}
	dated, err := r.between(strings.TrimPrefix(from, dayPrefix), strings.TrimPrefix(to, dayPrefix))
	if err != nil {
		return r.explainRange(err, all, from, to)
	}
	r.TakeRangeOf(dated)
	r.EndToday()
	if from == "" {
		r.KeepLastDays(digestDays)
	}
	return nil
}

// between gives a query over these days.
func (r *run) between(from, to string) (metric.Query, error) {
	options := r.Options
	options.From, options.To, options.By = from, to, "all"
	return metric.NewQuery(options, r.Population)
}

// explainRange adds to an error in the days what would have made them tags.
func (r *run) explainRange(cause error, all []release, from, to string) error {
	var tags []string
	for _, one := range all {
		tags = append(tags, one.tag)
	}
	for _, given := range []struct{ name, text string }{{"from", from}, {"to", to}} {
		field, day := usage.Field{Name: given.name}, strings.TrimPrefix(given.text, dayPrefix)
		_, notADay := r.between(day, day)
		switch {
		case notADay == nil || tagged(all, given.text) != nil:
		case len(r.SelectedRepositories()) != 1:
			return field.Errorf("%v; for a release's tag, choose one repository with --repo", cause)
		case tags == nil:
			return field.Errorf("%v; it is no tag either, as no release of %s is stored", cause, r.SelectedRepositories()[0].Name)
		default:
			return field.Errorf("--%s %.40q is neither a day, such as 2026-03-05 or 7d, nor a release's tag, such as %s", given.name, given.text, firstFew(tags, ", "))
		}
	}
	if tagged(all, from) != nil || tagged(all, to) != nil {
		return usage.Errorf("--from and --to mix a tag and a day: give two tags, or two days")
	}
	return cause
}

// readReleases gives the only repository's releases, the newest first.
func readReleases(r *run) (all []release, err error) {
	rows, err := r.Select("SELECT id, tag, url, commit_oid, published_at, is_prerelease FROM releases WHERE NOT is_draft AND published_at <= as_of() AND " +
		r.inOnlyRepository() + " ORDER BY published_at DESC, id")
	for _, row := range rows {
		all = append(all, release{metric.Text(row[0]), metric.Text(row[1]), metric.Text(row[2]), metric.Text(row[3]), row[4].(time.Time), metric.IsTrue(row[5])})
	}
	return all, err
}

func (r *run) inOnlyRepository() string {
	return r.SQL.Among("repository_id", []string{r.SelectedRepositories()[0].ID})
}

// tagged prefers the tag as it is spelled to one in another case. It gives nil if there is neither.
func tagged(all []release, tag string) *release {
	if tag == "" {
		return nil
	}
	return cmp.Or(firstRelease(all, func(one release) bool { return one.tag == tag }),
		firstRelease(all, func(one release) bool { return strings.EqualFold(one.tag, tag) }))
}

func firstRelease(all []release, matches func(release) bool) *release {
	if at := slices.IndexFunc(all, matches); at >= 0 {
		return &all[at]
	}
	return nil
}

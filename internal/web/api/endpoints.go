package api

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"mime"
	"net/http"
	"net/url"
	"strconv"

	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/scout/catalog"
	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/web/params"
)

const (
	usualScoutLimit = 50
	maxScoutLimit   = 1000
)

func (s server) runReport(ctx context.Context, name string, query url.Values, header http.Header) ([]report.Section, error) {
	result, err := s.Report(ctx, name, query)
	if err != nil {
		return nil, err
	}
	if result.Notice != "" {
		header.Set(noticeHeader, mime.QEncoding.Encode("utf-8", termtext.Line(result.Notice)))
	}
	return result.Sections, nil
}

func (s server) searchScout(ctx context.Context, _ string, query url.Values, header http.Header) ([]report.Section, error) {
	filter, badFilter := s.ScoutFilter(query)
	limit, badLimit := params.Number(query, "limit", usualScoutLimit, 1, maxScoutLimit)
	offset, badOffset := params.Number(query, "offset", 0, 0, math.MaxInt32)
	isPublic, badPublic := params.Flag(query, "public")
	withGone, badGone := params.Flag(query, "gone")
	if err := cmp.Or(badFilter, badLimit, badOffset, badPublic, badGone); err != nil {
		return nil, err
	}
	filter.Limit, filter.Offset, filter.PublicOnly, filter.IncludeGone = limit, offset, filter.PublicOnly || isPublic, withGone
	found, err := catalog.Search(ctx, s.Warehouse, filter)
	if err != nil {
		return nil, err
	}
	header.Set(totalHeader, strconv.Itoa(found.Total))
	if offset+limit < found.Total {
		header.Set("Link", fmt.Sprintf(`<%s?%s>; rel="next"`, scoutAPI, params.With(query, "offset", strconv.Itoa(offset+limit)).Encode()))
	}
	return []report.Section{{Table: found.Table}}, nil
}

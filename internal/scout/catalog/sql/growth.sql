-- The forecast takes the lower of a short and a long rate, so a burst that is over does not count.
-- Each rate is (gain + 0.5) / (days + age / stars), multiplied through by the stars so that none of them gives 0.
WITH windows AS (
    SELECT id, any_value({age_days}) AS age, greatest(0, any_value(latest_stars)) AS stars,
        {short_start} AS short, {long_start} AS long, {window_start} AS chosen
    FROM ({histories}) GROUP BY id
)
SELECT id,
    30 * age / (age + 90) * least(
        (greatest(0, short.gain) + 0.5::DOUBLE) * stars / (short.days * stars + age),
        (greatest(0, long.gain) + 0.5::DOUBLE) * stars / (long.days * stars + age)) AS forecast_stars,
    -- A gain over more days than the window is cut down to it. One over fewer is not blown up.
    CASE WHEN chosen.days > {window} + 0.5 THEN round(chosen.gain * {window}::DOUBLE / chosen.days)::BIGINT WHEN chosen.days > 0 THEN chosen.gain END AS stars_gained,
    forecast_stars / nullif(stars, 0) AS forecast_growth,
    nullif(chosen.days, 0) AS days_measured
FROM windows

package dev.tideline.bench.report;

import java.util.List;

/** Bars for each workload, in colours that have contrast on both white and near-black. */
final class Chart {
    private static final int PANEL_WIDTH = 450;
    private static final int PANEL_HEIGHT = 124;
    private static final int LONGEST_BAR = 270;

    /** One workload's bars. The title is our own text, with no markup in it. */
    record Panel(String title, List<Figure> figures) {}

    private Chart() {}

    static String svg(List<Panel> panels) {
        StringBuilder svg = new StringBuilder("""
                <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="13" fill="#757c86" role="img">
                <title>Tideline beside NATS JetStream and Redis Streams</title>
                """.formatted(2 * PANEL_WIDTH, (panels.size() + 1) / 2 * PANEL_HEIGHT));
        for (int i = 0; i < panels.size(); i++) {
            svg.append("<g transform=\"translate(%d %d)\">\n".formatted(i % 2 * PANEL_WIDTH, i / 2 * PANEL_HEIGHT));
            draw(panels.get(i), svg);
            svg.append("</g>\n");
        }
        return svg.append("</svg>\n").toString();
    }

    private static void draw(Panel panel, StringBuilder svg) {
        svg.append("<text x=\"4\" y=\"18\" font-weight=\"bold\">%s</text>\n".formatted(panel.title()));
        double highest = panel.figures().stream()
                .mapToDouble(figure -> figure.median().value())
                .max()
                .orElseThrow();
        int y = 28;
        for (Figure figure : panel.figures()) {
            double value = figure.median().value();
            long width = Math.max(1, Math.round(LONGEST_BAR * value / highest));
            String colour = figure.variant().startsWith("tideline") ? "#1f83d6" : "#8b929c";
            svg.append("<text x=\"4\" y=\"%d\">%s</text>".formatted(y + 12, figure.variant()))
                    .append("<rect x=\"96\" y=\"%d\" width=\"%d\" height=\"15\" fill=\"%s\"/>"
                            .formatted(y, width, colour))
                    .append("<text x=\"%d\" y=\"%d\">%s</text>\n".formatted(102 + width, y + 12, Table.brief(value)));
            y += 20;
        }
    }
}

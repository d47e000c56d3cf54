EMBEDDED += loadtest/report/page.css

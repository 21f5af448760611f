FROM python:3.11-slim

WORKDIR /app

# The dependencies have a layer of their own, so that a change to the app rebuilds in seconds.
COPY requirements.txt ./
RUN pip install --no-cache-dir -r requirements.txt

COPY pyproject.toml README.md app.py ./
COPY .streamlit .streamlit/
COPY descent_lab descent_lab/
COPY gd_core gd_core/
COPY pages pages/
COPY sample_data sample_data/
RUN pip install --no-cache-dir --no-deps .

# nobody, by number, so that an orchestrator can tell that it is not root.
USER 65534:65534
ENV PORT=8501
EXPOSE 8501

HEALTHCHECK --start-period=30s --timeout=10s CMD ["python", "-c", "import os, urllib.request as web; \
base = ('/' + os.environ.get('STREAMLIT_SERVER_BASE_URL_PATH', '').strip('/')).rstrip('/'); \
web.build_opener(web.ProxyHandler({})).open('http://127.0.0.1:' + os.environ['PORT'] + base + '/_stcore/health')"]

# The shell expands PORT, and exec hands its place to the app, which then receives SIGTERM.
CMD ["sh", "-c", "exec descent-lab --host 0.0.0.0 --port \"$PORT\" --no-browser"]

"""The JSON Schema of a dataset file, for editors."""

from evalkit.cases.model import DatasetFile
from evalkit.cases.tools import ToolDefinition
from evalkit.json_values import Json


def dataset_schema() -> Json:
    schema = DatasetFile.model_json_schema()
    schema["$defs"]["ToolDefinition"] = ToolDefinition.model_json_schema()
    vendor_forms = (
        "function",
        "input_schema",
        "functionDeclarations",
        "function_declarations",
        "parametersJsonSchema",
        "type",
    )
    pasted = {"type": "object", "anyOf": [{"required": [name]} for name in vendor_forms]}
    for holder in (schema, schema["$defs"]["CaseEntry"]):
        holder["properties"]["tools"]["anyOf"][0]["items"] = {
            "anyOf": [{"type": "string"}, {"$ref": "#/$defs/ToolDefinition"}, pasted]
        }
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | schema

"""How many identifiers are masked, and how much else.

Recall: invented people from Faker, whose lists of names are not the product's, are written into public reports in the
wordings below. False alarms: what is masked in the same reports as they are, which name nobody.
The even reports and the `STUDIED` wordings were looked at while the finder was written; the others measure it.
"""

import json
import random
import re
from collections import Counter
from pathlib import Path

from radbench.text.identifiers import find_identifiers

STUDIED = {
    "tr": [
        "Hasta Adı Soyadı: {patient}  T.C. Kimlik No: {national_id}  Protokol No: {number}",
        "HASTA: {patient}\nDoğum Tarihi: {birth_date}\nTel: {phone}",
        "Uzm. Dr. {doctor}\nRadyoloji Uzmanı {email}",
        "{birth_date} doğumlu {patient} isimli hasta.",
        "Ad-Soyad : {patient}\tCinsiyet : K\tDosya No : {number}",
        "Hastanın Adı : {patient} / TCKN {national_id}",
        "Sayın meslektaşım, hastanız {patient} ({national_id}) için istenen tetkik aşağıdadır.",
        "Bulgular acil hekimi Dr.{doctor}'e {phone} numaralı telefondan bildirildi.",
        "Raporu Onaylayan\nDoç. Dr. {doctor}\nDip. Tes. No: {number}",
        "İstem Yapan Hekim: {doctor}   Başvuru No: {number}",
        "{patient}, D.T: {birth_date}, Prot. {number}",
        "Bu rapor {doctor} tarafından elektronik olarak imzalanmıştır. İletişim: {email}",
        "Hasta yakını {patient} ile görüşüldü, cep {phone}.",
        "İsim: {patient} | Doğum tarihi / yaş: {birth_date} / 54",
        "Önceki tetkik {patient} adına {number} protokol numarası ile kayıtlıdır.",
        "Hasta Bilgileri\nAdı Soyadı  : {patient}\nKimlik No   : {national_id}\nDoğ. Tarihi : {birth_date}",
        "{patient} - {number} - ACİL SERVİS",
        "HASTA ADI {patient} PROTOKOL {number} DOĞUM TARİHİ {birth_date}",
        "Sonuç nöbetçi cerrah {doctor} ile paylaşıldı (tel. {phone}).",
        "Raporlayan Radyolog: Uz. Dr. {doctor} ({email})",
        "Dr. Öğr. Üyesi {doctor}      Arş. Gör. Dr. {doctor}",
        "Sn. {patient}, sonucunuzu {number} barkod numarası ile sorgulayabilirsiniz.",
        "Olgu: {patient}, 47 yaşında, T.C. {national_id}, irtibat numarası {phone}",
        "Konsültasyon: Prof.Dr. {doctor}\nHasta No/İşlem No: {number} / {number}",
        "Hasta {patient} dış merkezden sevk edilmiştir. Doğum Yeri-Tarihi: Sivas - {birth_date}",
    ],
    "en": [
        "Patient: {patient} DOB: {birth_date} MRN: {number}",
        "Discussed with Dr. {doctor} at {phone}.",
        "Electronically signed by {doctor}, M.D. {email}",
        "PATIENT NAME: {patient}    ACCOUNT #: {number}    BIRTHDATE: {birth_date}",
        "Re: {patient} (born {birth_date})",
        "Critical result called to {doctor} by phone ({phone}) with read-back.",
        "Ordering Provider: {doctor}\nCallback: {phone}",
        "Dear Dr {doctor}, thank you for referring {patient}.",
        "Name {patient}\nSSN {national_id}\nE-mail {email}",
        "I, {doctor}, have personally reviewed the images and agree with the report.",
        "{patient} is a 54-year-old with cough. Med Rec No. {number}.",
        "Dictated by: {doctor} on 3/4/2019",
        "Pt: {patient} | MR#: {number} | D.O.B. {birth_date}",
        "Patient Name....: {patient}\nUnit No.........: {number}",
        "Findings relayed to {doctor}, charge nurse, at {phone}.",
        "Attending Radiologist: {doctor}, MD\nResident: {doctor}, DO",
        "Ms. {patient}, date of birth {birth_date}, returns for follow-up.",
        "Copy to: {doctor} <{email}> Fax {phone}",
        "Acc# {number} {patient} {national_id}",
        "Final report approved electronically: {doctor} 10:42 AM",
    ],
}
HELD_OUT = {
    "tr": [
        "Hasta Ad Soyad\t: {patient}\nH.No\t: {number}\nDoğum Tar.\t: {birth_date}",
        "T.C. {national_id} kimlik numaralı {patient} acile başvurdu.",
        "Tetkiki isteyen : {doctor} (Genel Cerrahi) Dahili/Cep: {phone}",
        "Kritik bulgu saat 14:20'de {doctor}'a sözlü olarak iletildi.",
        "Saygılarımla,\n{doctor}\nRadyodiagnostik Uzmanı\n{email}",
        "Sayın {patient}\nRandevu No {number}\nTelefonunuz: {phone}",
        "{patient} / E / {birth_date} / {national_id}",
        "Yrd.Doç.Dr.{doctor} ve Asist.Dr. {doctor} tarafından değerlendirilmiştir.",
        "HASTANIN ADI-SOYADI: {patient} ARŞİV NO: {number} DOĞUM TARİHİ: {birth_date}",
        "Hastamız {patient}, {birth_date} doğumlu olup dosya numarası {number} dir.",
    ],
    "en": [
        "Patient Name: {patient}\nPatient ID: {number}\nPatient Birth Date: {birth_date}",
        "{patient} F {birth_date} #{number}",
        "Results were conveyed to {doctor} in the ED ({phone}).",
        "Interpreting physician - {doctor}, M.D. - {email}",
        "Thank you for allowing us to care for {patient}.",
        "Signed: {doctor}\nContact: {phone}",
        "Mr {patient} (SS# {national_id}) b. {birth_date}",
        "Requested by Doctor {doctor}; chart number {number}",
    ],
}
SETS = {"tr": ("tr_TR", "radtr.jsonl"), "en": ("en_US", "openi.jsonl")}


def invented(kind, faker, chance, lang):
    if kind in ("patient", "doctor"):
        first, last = faker.first_name(), faker.last_name()
        upper = (lambda name: name.replace("i", "İ").upper()) if lang == "tr" else str.upper
        return chance.choice([f"{first} {last}", f"{first} {last}", f"{first} {upper(last)}", upper(f"{first} {last}")])
    if kind == "birth_date":
        layouts = ["%d.%m.%Y", "%d/%m/%Y", "%Y-%m-%d"] if lang == "tr" else ["%m/%d/%Y", "%d-%b-%Y", "%B %d, %Y"]
        return faker.date_object().strftime(chance.choice(layouts))
    if kind == "number":
        return faker.bothify(chance.choice(["%#####", "%#######", "20##/#####", "P-######"]))
    return {"national_id": faker.ssn, "phone": faker.phone_number, "email": faker.email}[kind]()


def recall(wordings, texts, lang):
    """An identifier counts as masked only if every letter and digit of it is."""
    from faker import Faker

    faker, chance, counts = Faker(SETS[lang][0]), random.Random(0), Counter()
    faker.seed_instance(0)
    for number, report in enumerate(texts):
        text, planted = chance.choice(["", report + "\n"]), []
        is_header = not text
        for position, piece in enumerate(re.split(r"[{}]", wordings[number % len(wordings)])):
            value = invented(piece, faker, chance, lang) if position % 2 else piece
            planted += [(piece, len(text), len(text) + len(value))] * (position % 2)
            text += value
        text += f"\n{report}" * is_header
        covered = {place for start, end, _ in find_identifiers(text) for place in range(start, end)}
        for kind, start, end in planted:
            is_masked = all(place in covered for place in range(start, end) if text[place].isalnum())
            counts.update([kind, "all", *([(kind, "masked"), ("all", "masked")] if is_masked else [])])
    kinds = sorted(kind for kind in counts if isinstance(kind, str))
    return {"identifiers": counts["all"]} | {kind: round(counts[kind, "masked"] / counts[kind], 3) for kind in kinds}


def run(shared: Path) -> dict:
    figures = {}
    for lang, (_, name) in SETS.items():
        lines = (shared / "data" / "reports" / name).read_text(encoding="utf-8").splitlines()
        texts = [json.loads(line)["text"] for line in lines][1::2]
        alarms = [len(find_identifiers(text)) for text in texts]
        figures[lang] = {
            "recall_held_out": recall(HELD_OUT[lang], texts, lang),
            "recall_studied": recall(STUDIED[lang], texts, lang),
            "reports": len(texts),
            "words": sum(len(text.split()) for text in texts),
            "false_alarms": sum(alarms),
            "reports_with_a_false_alarm": sum(map(bool, alarms)),
        }
    return figures
